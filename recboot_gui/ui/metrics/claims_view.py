"""The paper's claims, each with its outcome, beside the chart of the one that is chosen."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QScrollArea, QWidget

from recboot_gui.evaluation.paper_experiments import Claim, claims_of
from recboot_gui.evaluation.standings import Verdict
from recboot_gui.interview.metrics import RMSE
from recboot_gui.ui import text, theme
from recboot_gui.ui.metrics import figures
from recboot_gui.ui.metrics.figures import ViewState
from recboot_gui.ui.metrics.views import NOUNS, SIGN_ICONS, ChartView
from recboot_gui.ui.widgets import STRETCH, IconLabel, column, heading, panel, row


class ClaimsView(ChartView):
    def __init__(self) -> None:
        super().__init__("The chart of the chosen claim", {})
        self._claims: list[Claim] = []
        self.choices = QButtonGroup(self)
        self.choices.idClicked.connect(self.changed)
        self._list = QScrollArea(widgetResizable=True)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.insertWidget(0, self._list)

    def show_state(self, state: ViewState) -> Verdict:
        comparison = state.comparison
        if (claims := claims_of(comparison)) != self._claims:
            self._list_claims(claims)
        claim, state = claims[self.choices.checkedId()], replace(state, metric=RMSE)
        if sweep := comparison.sweep(claim.view):
            figure = figures.by_size(state, sweep, NOUNS[sweep.key])
        else:
            figure = figures.by_questions(state)
        self.present(claim.statement, figure)
        held, failed = (sum(each.sign == sign for each in claims) for sign in (1, -1))
        rest = {"contradicted": failed, "within noise": len(claims) - held - failed}
        return Verdict(
            f"{held} of the paper's {len(claims)} claims {'holds' if held == 1 else 'hold'} "
            "on this data, by RMSE.",
            " ".join(
                f"{count} {'is' if count == 1 else 'are'} {words}."
                for words, count in rest.items()
                if count
            ),
            sign=int(held == len(claims)),
        )

    def _list_claims(self, claims: list[Claim]) -> None:
        self._claims = claims
        for old in self.choices.buttons():
            self.choices.removeButton(old)
        entries = [self._entry(place, claim) for place, claim in enumerate(claims)]
        self.choices.button(0).setChecked(True)
        self._list.setWidget(panel(column(*entries, STRETCH, margin=4, spacing=theme.MARGIN)))
        widest = max(each.sizeHint().width() for each in self.choices.buttons())
        self._list.setFixedWidth(widest + 2 * theme.MARGIN)

    def _entry(self, place: int, claim: Claim) -> QWidget:
        choice = QRadioButton(claim.statement)
        choice.setFont(theme.font(bold=True))
        choice.setToolTip(text.tooltip("Show its chart."))
        self.choices.addButton(choice, place)
        outcome = row(IconLabel(*SIGN_ICONS[claim.sign]), heading(claim.outcome, 1), STRETCH)
        found = column(outcome, text.label(claim.evidence, "muted", wrap=True), spacing=2)
        found.setContentsMargins(24, 0, 0, 0)
        return panel(column(choice, found, spacing=2))
