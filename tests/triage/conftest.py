import pytest

from triage import analysis


@pytest.fixture
def break_engine(monkeypatch):
    """tests/faults/ breaks the real one."""

    def break_with(fault):
        def diagnose(post, seconds):
            raise fault

        monkeypatch.setattr(analysis, "diagnose_question", diagnose)

    return break_with
