"""Checks the releases that a post states against the table of what fits together."""

from collections.abc import Iterator

from triage.causes.model import Findings
from triage.causes.reasoners.model import Values, flags, known, reasoner
from triage.causes.reasoners.packages import libraries_of, package_of
from triage.causes.releases import load_tables
from triage.causes.releases.model import Fit
from triage.causes.subject import VERSION_PREFIX, Subject

_PLATFORMS = ("python", "cuda")  # pip cannot change these


@reasoner(gives="misfit partner needed requirements other_build involved")
def release_fit(values: Values, subject: Subject) -> Findings:
    """Two stated releases that do not fit; by preference, those of a library in the traceback."""
    running = {package_of(library) for library in libraries_of(subject)}
    misfits = [found | flags(involved=fit.package in running) for fit, found in _misfits(values)]
    return max(misfits, key=lambda found: "involved" in found.values, default=Findings())


@reasoner(gives="framework needed_python needed_cuda wrong_python")
def platform_fit(values: Values, subject: Subject) -> Findings:
    """What a release was built for: `requested` at `wanted`, if they were caught, or else a stated one."""
    findings = Findings()
    for fit in load_tables().fits:
        if "requested" in values:
            name = values["requested"].lower().replace("_", "-").removesuffix("-gpu").removesuffix("-cpu")
            version = values.get("wanted", "") if name == fit.package else ""
        else:
            version = values.get(VERSION_PREFIX + fit.package, "")
        if fit.partner not in _PLATFORMS or not (needed := fit.needed_by(version)):
            continue
        framework = f"{fit.package} {version}"
        if findings.values.get("framework", framework) != framework:
            continue
        findings |= Findings(
            {"framework": framework, f"needed_{fit.partner}": fit.partner + needed.specifier}
        )
        if fit.partner == "python":
            findings |= flags(wrong_python=needed.rules_out(values.get(VERSION_PREFIX + "python", "")))
    return findings


def _misfits(values: Values) -> Iterator[tuple[Fit, Findings]]:
    for fit in load_tables().fits:
        own, other = (values.get(VERSION_PREFIX + name, "") for name in (fit.package, fit.partner))
        if fit.partner in _PLATFORMS or not other or not (needed := fit.needed_by(own)):
            continue
        pair = known(misfit=f"{fit.package} {own}", partner=f"{fit.partner} {other}")
        if needed.rules_out(other):
            wanted = fit.partner + needed.specifier
            yield fit, pair | known(needed=wanted, requirements=_following(fit, other) or f'"{wanted}"')
        elif fit.follows and _are_other_builds(own, other):
            yield fit, pair | flags(other_build=True)


def _following(fit: Fit, partner_version: str) -> str:
    """Keeps the partner where it is, or pip would move it to suit the package."""
    suiting = fit.suiting(partner_version) if fit.follows else None
    if suiting is None:
        return ""
    release = partner_version.partition("+")[0]
    kept = f"{release}.*" if release.count(".") < 2 else release
    return f'"{fit.partner}=={kept}" "{fit.package}{suiting.specifier}"'


def _are_other_builds(one: str, other: str) -> bool:
    """`+cpu` beside `+cu121`. Other tags, such as a commit's, differ between packages that do fit."""
    tags = {version.partition("+")[2] for version in (one, other)}
    return len(tags) == 2 and all(tag == "cpu" or tag.removeprefix("cu").isdigit() for tag in tags)
