"""What is stored of each object, a line per field. docs/project-format.md describes the same."""

from recboot_gui.core import limits
from recboot_gui.core.stored import Array, Number, Options, Record
from recboot_gui.data.split import Split
from recboot_gui.data.stored import SCALE
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.factors import Factors
from recboot_gui.methods.latent.moments import Moments
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.storage import checks
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import NO_QUESTION, Stop, Tree

_MOST_SHARE = 1.01  # Shares are summed in float32, so 1 can come out a little above it.

SETTINGS = Options(Settings)
SPLIT = Options(Split)
KIOSK = Options(KioskSettings)
SECONDS = Number(low=0)

TREE = Record(
    Tree,
    checks.check_tree,
    question=Array("int32", "nodes", low=NO_QUESTION, indexes="items"),
    gain=Array("float64", "nodes", low=-1e100, high=1e100),
    stop=Array("int8", "nodes", low=0, high=Stop.PRUNED),
    users=Array("int64", "nodes", low=0),
    ratings=Array("int64", "nodes", low=0),
)

STATS = Record(
    NodeStats,
    train_rmse=Array("float64", "nodes", low=0, gaps=True),
    heldout_users=Array("int64", "nodes", low=0),
    heldout_ratings=Array("int64", "nodes", low=0),
    heldout_rmse=Array("float64", "nodes", low=0, gaps=True),
    parent_rmse=Array("float64", "nodes", low=0, gaps=True),
)

BLEND = Record(Blend, scale=SCALE, global_mean=Number(), root=Array("float64", "items"))


def shifts(n_items: int) -> Record[Shifts]:
    index_type = "uint16" if n_items <= 2**16 else "uint32"
    return Record(
        Shifts,
        checks.check_shifts,
        starts=Array("int64", "nodes+1", low=0),
        items=Array(index_type, "shifts", indexes="items"),
        values=Array("float32", "shifts"),
    )


MOMENTS = Record(
    Moments,
    checks.check_moments,
    users=Number(low=1, high=limits.MAX_RATINGS, kind=int),
    ridge=Number(low=1e-9),
    raters=Array("int64", "items", low=0),
    mean=Array("float32", "items 2", low=0, high=_MOST_SHARE),
    own=Array("float32", "items 2 2"),
    loadings=Array("float32", "items 2 rank"),
    cross=Array("float32", "items 2 targets"),
)

FACTORS = Record(
    Factors,
    spread=Number(low=1e-30),
    offsets=Array("float32", "items"),
    # In standard deviations of the ratings. Far larger ones would drown the ridge in a solve.
    vectors=Array("float32", "items tastes", low=-1e5, high=1e5),
)

ANSWER_MODEL = Record(
    AnswerModel,
    checks.check_answer_model,
    scale=SCALE,
    global_mean=Number(),
    root=Array("float64", "items"),
    like_share=Array("float32", "items", low=0, high=_MOST_SHARE),
    answer_share=Array("float32", "items 2", low=0, high=_MOST_SHARE),
    moments=MOMENTS,
    factors=FACTORS,
    taste_scaling=Array("float32", "tastes tastes"),
    taste_vectors=Array("float32", "tastes items"),
    like_vectors=Array("float32", "patterns items"),
    rating_trust=Number(low=0, high=100),
    ranking_trust=Number(low=0, high=100),
)
