import pytest

from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.strategies import STRATEGIES


@pytest.fixture(scope="session")
def comparison(project):
    """Every built-in strategy, after the project's current model (model-3)."""
    return compare(project, ["current", *STRATEGIES], Options(cross_validate=False))
