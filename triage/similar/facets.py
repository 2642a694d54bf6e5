"""What a search can filter threads by: the class of the error, the frameworks, and the versions."""

from triage.similar.profile import Profile
from triage.similar.versions import span_of

LONGEST = 200  # characters of a name, which has to fit an index


def type_facet(error_type: str) -> str:
    return f"type:{error_type.lower()}"[:LONGEST]


def framework_facet(framework: str) -> str:
    return f"framework:{framework}"[:LONGEST]


def version_facet(package: str) -> str:
    return f"version:{package}"[:LONGEST]


def facets_of(profile: Profile) -> set[tuple[str, int]]:
    """Each with its rank, which only a version has."""
    names = [framework_facet(framework) for framework in profile.frameworks]
    if profile.error_type:
        names.append(type_facet(profile.error_type))
    return {(name, 0) for name in names} | {
        (version_facet(package), span.start)
        for package, versions in profile.versions.items()
        for span in filter(None, map(span_of, versions))
    }
