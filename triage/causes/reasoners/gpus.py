"""Checks a post's GPU, driver and build against the tables of architectures and toolkits."""

from triage.causes.model import Findings
from triage.causes.patterns import search_any, searchable
from triage.causes.reasoners.model import Values, flags, known, reasoner
from triage.causes.releases import load_tables
from triage.causes.releases.model import Architecture
from triage.causes.subject import VERSION_PREFIX, Subject
from triage.causes.versions import cuda_of_build, release_of


@reasoner(
    gives="generation capability first_cuda last_cuda first_torch last_torch_cuda build_cuda "
    "gpu_too_new gpu_too_old"
)
def gpu_architecture(values: Values, subject: Subject) -> Findings:
    """Goes by `sm`, such as 86, if a pattern caught it, and else by the post's cards."""
    gpu = _by_number(values["sm"]) if "sm" in values else _by_card(subject.post.reading.values("gpu"))
    if gpu is None:
        return Findings()
    build = _build_cuda(values)
    newest = gpu.last_torch_cuda or gpu.last_cuda
    return known(
        generation=gpu.name,
        capability=gpu.capability,
        first_cuda=gpu.first_cuda,
        last_cuda=gpu.last_cuda,
        first_torch=gpu.first_torch,
        last_torch_cuda=gpu.last_torch_cuda,
        build_cuda=build,
    ) | flags(
        gpu_too_new=_is_before(build, _first_to_run(gpu))
        or _is_before(values.get(VERSION_PREFIX + "torch", ""), gpu.first_torch),
        gpu_too_old=_is_before(newest, build),
    )


@reasoner(gives="driver_cuda build_cuda needed_driver matching_driver")
def cuda_driver(values: Values, subject: Subject) -> Findings:
    """Uses `found`, the driver's CUDA written as 11040, and `wanted`, if a pattern caught them."""
    toolkits = load_tables().toolkits
    driver = release_of(values.get(VERSION_PREFIX + "driver", ""))
    runnable = [each.cuda for each in toolkits if release_of(each.driver) <= driver]
    driver_cuda = max(runnable, key=release_of, default="")
    if found := release_of(values.get("found", "")):
        driver_cuda = f"{found[0] // 1000}.{found[0] % 1000 // 10}"
    build = values.get("wanted") or _build_cuda(values)
    if driver_cuda and build and not _is_before(driver_cuda, build):
        build = ""  # that build runs on this driver, so the one that failed is another
    toolkit = next((each for each in toolkits if release_of(each.cuda) == release_of(build)[:2]), None)
    findings = known(driver_cuda=driver_cuda, build_cuda=build)
    if toolkit is None:
        return findings
    # Where the oldest branch is there already and has not sufficed, only the matching one will.
    has_oldest = release_of(driver_cuda)[:1] == release_of(build)[:1]
    needed = toolkit.driver if has_oldest else toolkit.oldest_driver
    return findings | known(needed_driver=needed, matching_driver=toolkit.driver)


def _by_number(sm: str) -> Architecture | None:
    return next((gpu for gpu in load_tables().architectures if gpu.capability.replace(".", "") == sm), None)


def _by_card(cards: list[str]) -> Architecture | None:
    """With cards of several architectures, there is no telling which one failed."""
    names = searchable("\n".join(cards))
    found = [gpu for gpu in load_tables().architectures if search_any(gpu.cards, names)]
    return found[0] if len(found) == 1 else None


def _first_to_run(gpu: Architecture) -> str:
    """Code compiled for 8.0 runs on 8.6 and 8.9 too."""
    major = release_of(gpu.capability)[0]
    kin = [each for each in load_tables().architectures if release_of(each.capability)[0] == major]
    return min((each.first_cuda for each in kin), key=release_of)


def _build_cuda(values: Values) -> str:
    """From PyTorch's tag. A stated CUDA version is as often the driver's, or an unused toolkit's."""
    return cuda_of_build(values.get(VERSION_PREFIX + "torch", ""))


def _is_before(first: str, second: str) -> bool:
    """Compared as far as both are stated, so never when either is unknown."""
    one, other = release_of(first), release_of(second)
    return one[: len(other)] < other[: len(one)]
