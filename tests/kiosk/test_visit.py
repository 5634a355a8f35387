from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from people import lister_of

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.kiosk.marks import Mark, answer_of, marks_for
from recboot_gui.kiosk.path import tree_paths
from recboot_gui.kiosk.prepared_model import LIST_LENGTH, PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.kiosk.visit import Visit
from recboot_gui.training.editing import apply_edit
from recboot_gui.trees.edits import Action, Edit

MARKS = st.sampled_from([*Mark, None])
KINDS = st.sampled_from(["mark", "mark", "turn", "any", "hide", "finish", "more", "back"])
STEPS = st.lists(st.tuples(KINDS, st.integers(0, 59), MARKS), max_size=12)


@pytest.fixture(params=range(4))
def model(project, request):
    return project.models[request.param]


def begin(model, **settings):
    return Visit(PreparedModel.of(model), KioskSettings(**settings))


def listed(visit):
    return [entry.pick.item for entry in visit.entries]


def state(visit):
    return visit.marks, visit.page, visit.page_count, [entry.pick for entry in visit.entries]


def finish(visit, mark):
    while not visit.finished:
        for item in visit.page:
            visit.mark(item, mark)
        visit.turn_page()
    return visit


def take(visit, kind, item, mark):
    """Take a step, if the screen would offer it."""
    if kind == "mark" and visit.page:
        visit.mark(visit.page[item % len(visit.page)], mark)
    elif kind == "any":
        visit.mark(item, mark)
    elif kind == "hide":
        visit.hide(listed(visit)[0])
    elif kind in ("turn", "finish") and visit.page:
        visit.turn_page() if kind == "turn" else visit.finish()
    elif kind == "back":
        visit.back()
    elif kind == "more" and visit.finished and visit.can_ask_more:
        visit.ask_more()
        assert visit.page


@given(STEPS)
def test_nothing_marked_is_listed_and_back_deletes_nothing(model, steps):
    visit = begin(model)
    for step in steps:
        take(visit, *step)
        assert len(set(listed(visit))) == LIST_LENGTH
        assert not any(visit.marks.get(item) for item in listed(visit))
        assert visit.evidence.answers == {k: answer_of(mark) for k, mark in visit.marks.items()}
        assert visit.page_count >= len(visit.turned) + bool(visit.page)
    turned, said, pages = visit.turned, (visit.marks, listed(visit)), []
    while visit.can_go_back:
        visit.back()
        pages.insert(0, visit.page)
        assert (visit.marks, listed(visit)) == said
    assert tuple(pages[: len(turned)]) == turned


def test_back_and_next_show_the_same_pages_with_their_marks(model):
    visit = finish(begin(model), Mark.LIKED)
    pages, (favourite, hidden) = visit.turned, listed(visit)[:2]
    visit.mark(favourite, Mark.LOVED)
    visit.hide(hidden)
    ending = state(visit)
    visit.introduce((), {})  # As after going back to the opening screen.
    for page in pages:
        assert visit.page == page and all(map(visit.marks.get, page))
        visit.turn_page()
    assert state(visit) == ending
    visit.unhide(hidden)
    assert visit.hidden == ()


def test_a_changed_answer_leads_down_its_branch_and_keeps_the_others(project):
    model = project.models[0]
    visit, other = finish(begin(model), Mark.LIKED), begin(model)
    marks, (first,) = visit.marks, visit.turned[0]
    while visit.can_go_back:
        visit.back()
    for each in (visit, other):
        each.mark(first, Mark.DISLIKED)
        each.turn_page()
    assert visit.page == other.page
    assert visit.marks == marks | {first: Mark.DISLIKED}


def test_a_mark_that_is_taken_back_off_the_page_is_no_answer(model):
    visit = begin(model)
    favourite = next(item for item in listed(visit) if item not in visit.page)
    visit.mark(favourite, Mark.LIKED)
    visit.turn_page()
    visit.mark(favourite, None)
    assert favourite not in visit.marks


def test_another_model_does_not_lengthen_the_visit(project):
    visit = begin(project.model)
    visit.turn_page()
    other = apply_edit(project.model, project.data, Edit(Action.BAN, items=visit.turned[0]))
    moved = finish(visit.with_model(PreparedModel.of(other), KioskSettings()), None)
    assert len(moved.marks) == other.settings.questions


@given(STEPS, st.integers(0, 3))
def test_another_model_keeps_the_marks(project, model, steps, other):
    visit = begin(model)
    for step in steps:
        take(visit, *step)
    moved = visit.with_model(PreparedModel.of(project.models[other]), KioskSettings())
    assert moved.marks == visit.marks
    assert moved.finished or not visit.finished
    assert not any(moved.marks.get(item) for item in listed(moved))


def test_a_visitor_is_asked_and_shown_what_the_interview_gives(model):
    visit, conversation = begin(model), Conversation(model.interviewer)
    while conversation.page:
        first, *others = conversation.page
        assert visit.page == conversation.page
        visit.mark(first, Mark.LOVED)
        visit.turn_page()
        conversation.rate(first, 5.0)
        for item in others:
            conversation.answer(item, Answer.UNKNOWN)
    assert visit.finished
    assert visit.evidence == conversation.evidence
    assert listed(visit) == lister_of(conversation, model.settings.distinctiveness).top(10)


def test_a_mark_moves_the_list_and_taking_it_away_leaves_no_trace(project):
    visit = begin(project.models[3])
    before, page = listed(visit), visit.page
    assert before == visit.prepared.for_everyone
    assert not any(entry.arrived or entry.rise or entry.pick.because for entry in visit.entries)
    visit.mark(page[0], Mark.LOVED)
    assert any(entry.arrived for entry in visit.entries)
    for place, entry in enumerate(visit.entries):
        assert entry.arrived == (entry.pick.item not in before)
        assert entry.rise == (0 if entry.arrived else before.index(entry.pick.item) - place)
    visit.mark(page[0], Mark.DISLIKED)
    assert (visit.evidence.answers, visit.evidence.ratings) == ({page[0]: Answer.DISLIKE}, {})
    visit.mark(page[0], None)
    assert (listed(visit), visit.page, visit.marks) == (before, page, {})


def test_at_most_two_of_a_series_are_listed(model):
    series = model.series.copy()
    series[begin(model).prepared.for_everyone[:6]] = 99
    assert list(series[listed(begin(replace(model, series=series)))]).count(99) == 2


def test_without_topics_in_the_method_a_choice_filters_the_list(project):
    visit = begin(project.model)
    visit.introduce(["Drama", "Comedy", "1970s", "Polka"], {"gender": "F"})
    assert not visit.evidence.choices
    assert sorted(listed(visit)) == [item for item in range(10, 20) if item % 3 < 2]


def test_a_topic_that_is_turned_down_stays_out_with_any_method(project, model):
    visit = begin(model)
    for _ in range(2):
        visit.cycle_topic("Drama")
    moved = visit.with_model(PreparedModel.of(project.model), KioskSettings())
    for each in (visit, moved):
        assert (each.topics, each.avoided) == ((), ("Drama",))
        assert not model.catalogue.in_topic("Drama")[listed(each)].any()
    visit.cycle_topic("Drama")
    assert listed(visit) == visit.prepared.for_everyone


def test_answers_get_no_credit_for_the_slider_the_filter_or_a_hidden_title(model):
    visit = begin(model)
    visit.set_distinctiveness(1.0)
    visit.keep_to(["Comedy"])
    visit.hide(listed(visit)[0])
    assert listed(visit) != visit.prepared.for_everyone
    assert visit.brought_in == 0


def test_thumbs_have_no_finer_grade(project):
    predictor = project.model.predictor
    thumbs = replace(predictor, scale=replace(predictor.scale, like_from=5.0))
    assert marks_for(project.model) == tuple(Mark)
    assert marks_for(replace(project.model, predictor=thumbs)) == (Mark.LIKED, Mark.DISLIKED)


def test_asking_more_goes_on_until_every_item_is_asked(project):
    visit = finish(begin(project.model), Mark.LIKED)
    assert len(visit.marks) == 4
    while visit.can_ask_more:
        answered = len(visit.marks)
        visit.ask_more()
        assert answered < len(finish(visit, Mark.LIKED).marks) <= answered + 3
    assert len(visit.marks) > 40


def test_a_long_interview_stops_at_the_limit_and_pages_keep_their_size(project):
    visit = finish(begin(project.models[3], most_questions=5, page_size=2), None)
    assert {len(page) for page in visit.turned} <= {1, 2}
    assert len(visit.marks) == 5
    assert visit.can_ask_more


def test_the_path_follows_the_answers_and_each_step_has_fewer_users(project):
    visit = finish(begin(project.models[0]), None)
    (path,) = tree_paths(visit)
    assert [(step.items, step.branch) for step in path] == [
        (page, Answer.UNKNOWN) for page in visit.turned
    ]
    users = [visit.model.trees[0].users[0], *(step.users[step.branch] for step in path[:-1])]
    assert [sum(step.users) for step in path] == users


def test_pages_past_a_leaf_follow_the_path(project):
    visit = finish(begin(project.model), None)
    visit.ask_more()
    (path,) = tree_paths(finish(visit, None))
    assert [step.items for step in path] == list(visit.turned)
    assert path[0].users
    assert not path[-1].users


def test_no_topic_is_offered_that_would_empty_the_list(project):
    model = replace(project.model, settings=replace(project.model.settings, year_from=1995))
    dropped = set(PreparedModel.of(project.model).topics) - set(PreparedModel.of(model).topics)
    assert dropped == {"1960s", "1970s", "1980s"}
