"""Exports of shops and analytics: what was taken back, who is nobody, and what each column is."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading import ReadOptions, ReadReport, import_ratings, preview, text
from recboot_gui.data.reading.feedback import DISLIKE
from recboot_gui.data.reading.reversals import net_weights

OTHERS = {"y9": 1, "z9": 1}


@pytest.fixture
def read(write, rows_of):
    """Return each pair's value as {"a1": 5}, and the report."""

    def read(content, name="table.csv", **options):
        ratings, report = import_ratings(write(content, name), ReadOptions(**options))
        return {user + item: value for user, item, value, _ in rows_of(ratings)}, report

    return read


def events(*names, timed=True):
    """One user's events on one item, beside two other users' views."""
    rows = [f"a,1,{name},{1_700_000_000 + k * timed}" for k, name in enumerate(names)]
    return "\n".join(
        ["user,item,event,timestamp", *rows, "y,9,view,1700000000", "z,9,view,1700000000"]
    )


@pytest.mark.parametrize(
    ("names", "left"),
    [
        ("purchase refund", 0),
        ("view view add_to_cart begin_checkout purchase refund", 0),
        ("view purchase purchase return", 6),
        ("purchase refund purchase", 5),
        ("refund purchase", 5),  # The refund is of an order from before the file.
        ("view add_to_cart remove_from_cart", 1),
        ("add_to_cart purchase remove_from_cart", 5),
        ("like unlike", 0),
        ("purchase purchase like dislike", 0),
        ("dislike like", 3),
        ("Product_Viewed Order_Completed Order_Refunded", 0),
        ("order_placed order_placed order_cancelled", 5),
    ],
)
def test_an_event_takes_back_what_it_reverses(names, left, read):
    pairs, report = read(events(*names.split()))
    assert pairs == OTHERS | ({"a1": left} if left else {})
    assert (report.taken_back, report.needs_attention) == (not left, not left)
    assert report.kept + report.repeated + report.taken_back == len(names.split()) + 2


def test_where_times_do_not_tell_a_refund_follows_its_purchase(read):
    assert read(events("refund", "purchase", timed=False))[0] == OTHERS
    assert read(events("dislike", "like", timed=False))[0] == OTHERS | {"a1": 3}


def test_a_refund_follows_the_weight_that_a_purchase_is_given(read):
    content = events("buy", "buy", "refund")
    assert read(content, event_weights={"buy": 0.7})[0]["a1"] == pytest.approx(0.7)
    assert read(events("buy", "refund"), event_weights={"buy": 20})[0] == OTHERS


@given(st.lists(st.lists(st.sampled_from([1, 3, 5, -3, -5, DISLIKE]), min_size=1), min_size=1))
def test_net_weights_match_a_count_of_events(runs):
    def left(run):
        purchases = lesser = 0
        for event in run:
            if event == DISLIKE or (event == -5 and purchases <= 1):
                purchases = lesser = 0
            elif abs(event) == 5:
                purchases += event // 5
            else:
                lesser = max(lesser + event, 0)
        return 5 * purchases + lesser

    values = np.concatenate(runs).astype(np.float32)
    firsts = np.cumsum([0, *map(len, runs[:-1])])
    assert net_weights(values, firsts, np.arange(len(values)), 5).tolist() == list(map(left, runs))


@pytest.mark.parametrize(
    ("content", "left"),
    [
        ("quantity\na,1,80995\na,1,-80995\na,2,6\na,2,-2\na,3,-1", {"a2": 4}),
        ("qty,qty_refunded\na,1,2,2\na,2,6,-2", {"a2": 4}),
        ("quantity,returned\na,1,2,Yes\na,2,4,no", {"a2": 4}),
        ("quantity,return_date\na,1,2,2024-03-01\na,2,4,", {"a2": 4}),
        ("quantity,label\na,1,2,0\na,2,4,1", {"a2": 4}),
        ("quantity\na,1,2\na,1,(2)\na,2,6\na,2,2-", {"a2": 4}),
        ("qty,qty_canceled,qty_refunded\na,1,2,2,0\na,2,6,1,1", {"a2": 4}),
        ("quantity,status\na,1,2,paid\na,1,-2,refunded\na,2,4,paid", {"a2": 4}),
        ("quantity,is_return\na,1,2,0\na,1,2,1\na,2,6,0\na,2,-2,1", {"a2": 4}),
        ("quantity,total\na,1,2,$9.50\na,1,2,-$9.50\na,2,4,-0.00", {"a2": 4}),
        ("quantity,refund_status\na,1,2,Approved\na,2,4,Rejected", {"a2": 4}),
        ("quantity,state\na,1,2,canceled\na,2,4,complete", {"a2": 4}),
    ],
)
def test_returns_come_off_a_count(content, left, read):
    assert read(f"user,item,{content}\ny,9,1\nz,9,1")[0] == OTHERS | left


@pytest.mark.parametrize(
    "columns",
    [
        "quantity,buyer_status\na,1,1,Returning",
        "quantity,subscription_status\na,1,1,cancelled",
        "quantity,product_status\na,1,1,unavailable",
        "quantity,return_status\na,1,1,Eligible for return",
        "hours,status\na,1,1,Canceled",
        "loan_date,return_date\na,1,2024-03-01,2024-03-20",
    ],
)
def test_a_status_of_something_else_takes_nothing_back(columns, read):
    assert read(f"user,item,{columns}\nb,1,1")[0] == {"a1": 1, "b1": 1}


def test_repeated_rows_are_the_count_where_no_column_has_one(read):
    assert read("user,item\na,1\na,1\nb,1", feedback="counts")[0] == {"a1": 2, "b1": 1}


def test_only_a_count_has_an_accountant_s_minus(read):
    pairs, report = read("user,item,rating\na,1,5\na,2,2-\nb,1,1\nb,2,(4)\nb,3,4")
    assert pairs == {"a1": 5, "b1": 1, "b3": 4}
    assert report.skipped == {"the rating is not a number": 2}


@pytest.mark.parametrize("nobody", ["0", "null", "None", "N/A", "\\N"])
def test_the_email_stands_in_however_a_guest_s_account_is_spelled(nobody, read):
    rows = f"{nobody},a,1\n{nobody},b,1\n7,c,2\n{nobody},a,2"
    assert read("customer_id,email,item\n" + rows)[0] == {"a1": 1, "a2": 1, "b1": 1, "c2": 1}


def test_money_is_named_once_it_has_marked_a_return(read):
    content = "user,item,total\na,1,9\na,1,{}\ny,9,3\nz,9,3"
    assert read(content.format(9))[1].columns[2] == ("total", "")
    pairs, report = read(content.format(-9))
    assert (pairs, report.columns[2]) == (OTHERS, ("total", "a return where negative"))


@pytest.mark.parametrize(
    ("name", "later", "stands"), [("liked", 0, False), ("label", -1, False), ("clicked", 0, True)]
)
def test_a_later_dislike_in_a_label_takes_back_the_like(name, later, stands, read):
    rows = f"a,1,{later},1700000009\na,1,1,1700000000\ny,9,1,1700000000\nz,9,1,1700000000"
    assert read(f"user,item,{name},timestamp\n{rows}")[0] == OTHERS | ({"a1": 1} if stands else {})


@pytest.mark.parametrize("name", ["purchased", "EVENT_VALUE"])
def test_a_view_that_led_to_no_purchase_is_still_a_view(name, read):
    rows = "a,1,purchase,1\ny,9,view,0\nz,9,view,0"
    assert read(f"user,item,event,{name}\n{rows}")[0] == OTHERS | {"a1": 5}


def test_a_filled_rating_stands_beside_any_event(read):
    rows = "a,1,4,review\na,2,2,purchase\nb,1,5,view\nb,2,0,view\nb,3,,view"
    assert read("user,item,rating,action\n" + rows)[0] == {"a1": 4, "a2": 2, "b1": 5}


def test_a_part_of_a_purchase_can_be_sent_back(read):
    rows = "a,1,sale,3\na,1,return,1\na,2,sale,2\na,2,sale,-2\ny,9,view,\nz,9,view,7"
    assert read("user,item,type,quantity\n" + rows)[0] == OTHERS | {"a1": 10}


def test_a_return_is_no_like_when_every_row_is_one(read):
    content = "user,item,quantity\na,1,4\na,1,-4\na,2,4\na,2,-1\ny,9,3\nz,9,2"
    assert read(content, feedback="likes")[0] == OTHERS | {"a2": 1}
    assert read(content, feedback="likes", rating=3)[0] == OTHERS | {"a2": 1}


@pytest.mark.parametrize(
    ("status", "stands"),
    [
        *((each, False) for each in ("Cancelled", "wc-refunded", "FAILED", "voided", "已取消")),
        ("Shipped - Returned to Seller", False),
        *((each, True) for each in ("completed", "partially_refunded", "Not returned", "")),
        ("Return rejected", True),
    ],
)
def test_an_order_that_did_not_go_through_is_no_purchase(status, stands, read):
    pairs, _ = read(f"Order Status,user,item\n{status},a,1\npaid,y,9\npaid,z,9")
    assert ("a1" in pairs) == stands


SHOPIFY = """Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,\
Lineitem fulfillment status,Cancelled at,Vendor,Tags
#1,Al@x.invalid,paid,2024-03-13 09:00:00 -0400,1,Jug,fulfilled,,Kiln,owes us money
#2,al@x.invalid,refunded,2024-03-14 09:00:00 -0400,1,Mat,fulfilled,,Loom,
#2,al@x.invalid,,2024-03-14 09:00:00 -0400,2,Rug,fulfilled,,Loom,
#3,bo@x.invalid,paid,2024-03-15 09:00:00 -0400,1,Rug,pending,2024-03-16 10:00:00 -0400,Loom,
#3,bo@x.invalid,,2024-03-15 09:00:00 -0400,1,Mat,pending,,Loom,
#4,bo@x.invalid,paid,2024-03-17 09:00:00 -0400,1,Jug,fulfilled,,Kiln,
#4,bo@x.invalid,,2024-03-17 09:00:00 -0400,3,Tray,fulfilled,,Kiln,
"""


@pytest.mark.parametrize("block_bytes", [64, 2**20])
def test_an_order_s_status_holds_for_all_its_lines(block_bytes, write, rows_of, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    ratings, _ = import_ratings(write(SHOPIFY))
    pairs = [(user[:2], item, value) for user, item, value, _ in rows_of(ratings)]
    assert pairs == [("al", "Jug", 1), ("bo", "Jug", 1), ("bo", "Tray", 3)]
    assert (ratings.catalogue.creators, any(ratings.catalogue.tags)) == (("Kiln", "Kiln"), False)


def test_a_returned_line_does_not_take_its_order_along(read):
    content = "order_id,user,item,returned\n7,a,1,yes\n7,a,2,\n8,y,9,\n9,z,9,"
    assert read(content)[0] == OTHERS | {"a2": 1}


def test_a_value_beside_the_event_counts(read):
    header, others = "USER_ID,ITEM_ID,EVENT_TYPE,EVENT_VALUE\n", "\ny,9,click,\nz,9,click,0"
    mixed = "a,1,click,\na,1,RATING,1\na,2,RATING,9\na,3,RATING,6\na,4,read,-1\na,5,watch,0.9"
    assert read(header + mixed + others)[0] == OTHERS | {"a2": 3, "a5": 1}
    assert "a3" in read(header + mixed + others, like_from=6)[0]
    flags = "a,1,like,1\na,2,like,0\ny,9,click,1\nz,9,click,1"
    assert read(header + flags)[0] == OTHERS | {"a1": 3}


def test_events_that_are_all_ratings_are_ratings(read):
    rows = "".join(f"u{k},1,rating,{1 + k % 10}\n" for k in range(300))
    pairs, report = read(f"user,item,event,value\n{rows}late,1,watch,7\n")
    assert (report.feedback, pairs["u01"], pairs["u91"]) == ("ratings", 1, 10)
    assert report.skipped == {"the event is no rating": 1}


@pytest.mark.parametrize("options", [{}, {"rating": 3}])
@pytest.mark.parametrize(("name", "no"), [("label", "0"), ("is_click", "False"), ("target", "-1")])
def test_a_label_is_a_like_or_none(name, no, options, read):
    content = f"user,item,{name},position\na,1,{no},3\ny,9,1,2\nz,9,1,8"
    pairs, report = read(content, **options)
    assert (pairs, report.feedback) == (OTHERS, "likes")


@pytest.mark.parametrize("name", ["Quantity", "OrderQty", "units", "Quantity sold"])
def test_a_chosen_column_of_quantities_holds_counts(name, read):
    pairs, report = read(f"user,item,{name}\na,1,1\na,1,2\nb,1,5", rating=name)
    assert (pairs, report.feedback) == ({"a1": 3, "b1": 5}, "counts")


@pytest.mark.parametrize("nobody", ["null", "NULL", "undefined", "(not set)", "None", "\\N", ""])
def test_nobody_is_not_a_user_an_item_or_a_title(nobody, write):
    rows = f"{nobody},1,Jug\n" * 9 + f"a,{nobody},\n" * 9 + f"a,1,{nobody}\nNA,1,Jug\n"
    ratings, report = import_ratings(write("user,item,title\n" + rows))
    assert (ratings.user_ids, ratings.catalogue.titles) == (("a", "NA"), ("Jug",))
    assert report.skipped == {"the user is empty": 9, "the item is empty": 9}


@pytest.mark.parametrize(
    ("guest", "rows", "first_id", "is_named"),
    [("0", 3, 70, True), ("guest", 2, 1, True), ("5000", 30, 1, True), ("0", 3, 1, False)],
)
def test_an_id_for_many_people_is_pointed_out(guest, rows, first_id, is_named, read):
    regular = "".join(f"{first_id + k // 2},{k % 5}\n" for k in range(20))
    notes = read("user,item\n" + regular + f"{guest},1\n" * rows)[1].notes
    assert [f"“{guest}” has {rows} rows" in note for note in notes] == [True] * is_named


def roles_of(write, header, *rows):
    seen = preview(write("\n".join([header, *rows])))
    assert seen.problem is None
    return dict(zip(seen.columns, seen.roles, strict=True))


def test_woocommerce(write):
    header = (
        "Order Number,Order Status,Order Date,Email (Billing),Item #,Item Name,Quantity (- Refund)"
    )
    rows = [f"{k},completed,2024-03-13,{k % 2}@x.invalid,1,Jug {k % 3},2" for k in range(6)]
    roles = roles_of(write, header, *rows)
    assert list(roles.values()) == ["order", "status", "time", "user", "", "item", "count"]


def test_an_id_for_each_order_line_is_not_the_item_or_the_user(write):
    rows = [f"{700 + k},S{k % 3},c{k},{k % 4}" for k in range(12)]
    roles = roles_of(write, "item_id,sku,customer_id,customer_unique_id", *rows)
    assert list(roles.values()) == ["", "item", "", "user"]


def test_google_analytics(write):
    header = (
        "event_date,event_timestamp,event_name,user_id,user_pseudo_id,items.item_id,items.item_name"
    )
    rows = [f"20240313,171030000{k}000000,view_item,,{k}.7,p1,Jug" for k in range(3)]
    rows += ["20240313,1710300009000000,page_view,,1.7,(not set),(not set)"] * 9
    roles = roles_of(write, header, *rows)
    assert list(roles.values()) == ["", "time", "event", "", "user", "item", "title"]


def test_every_column_is_accounted_for(write):
    write("article_id,prod_name,colour\n1,Jug,red\n", "articles.csv")
    path = write("t_dat,customer_id,article_id,price\n2020-01-01,a,1,3\n2020-01-02,b,1,3")
    _, report = import_ratings(path)
    assert [role for _, role in report.columns] == ["time", "user", "item", ""]
    assert "“t_dat” as time" in report.summary() and "Not used: “price”." in report.summary()
    assert "“prod_name” as title. Not used: “colour”." in report.summary()
    assert ReadReport.from_json(json.loads(json.dumps(report.to_json()))) == report


def test_an_item_keeps_every_category(write):
    write(
        'item,title,category\n1,Jug,Kitchen\n2,Mat,Hall\n1,Jug,"Gifts, Sale"\n1,,Kitchen',
        "a/items.csv",
    )
    catalogue = import_ratings(write("user,item\na,1\nb,2", "a/log.csv"))[0].catalogue
    assert catalogue.genres == (("Kitchen", "Gifts", "Sale"), ("Hall",))
    rows = "a,1,\na,1,home.kitchen\na,1,gifts\nb,2,home.hall\nb,1,gifts"
    catalogue = import_ratings(write("user,item,category_code\n" + rows))[0].catalogue
    assert catalogue.genres == (("home", "kitchen", "gifts"), ("home", "hall"))


@pytest.mark.parametrize(
    ("names", "late", "early"),
    [
        ("date,time", "13/03/2024,18:00", "13/03/2024,09:00"),
        ("time,order_date", "6:00 PM,20240313", "9:00 AM,20240313"),
        ("date,event_timestamp", "2024-03-13,1710352800", "2024-03-13,1710320400"),
        ("review_date,review_time", "2024-03-13,18:00:00", "2024-03-13,09:00:00"),
        ("created_date,hour", "2024-03-13,18", "2024-03-13,9"),
        ("date,time", "45364,18:00", "45364,09:00"),
        ("timestamp", "1710352800900", "1710352800100"),
        ("timestamp", "2024-03-13T18:00:00.9Z", "2024-03-13T18:00:00.1Z"),
    ],
)
def test_the_later_rating_wins_within_a_day_or_a_second(names, late, early, write, rows_of):
    content = f"user,item,rating,{names}\na,1,5,{late}\na,1,1,{early}\nb,1,2,{early}"
    (_, _, rating, time), _ = rows_of(import_ratings(write(content))[0])
    assert rating == 5 and time in (1710352800, None)


@pytest.mark.parametrize(
    ("grades", "scale"),
    [
        ([2, 4, 5], (1, 5, 4)),
        ([3, 4], (1, 5, 4)),
        ([2.5, 3.5, 4, 5], (0.5, 5, 4)),
        ([2.1, 3.7, 4, 4.5, 4.9], (1, 5, 4)),
        ([6, 7, 8, 9], (1, 10, 8)),
        ([60, 70, 80, 95], (0, 100, 80)),
        ([1, 2, 3], (1, 3, 3)),
        ([0, 1, 2, 3, 4], (0, 4, 3)),
    ],
)
def test_ratings_get_the_usual_scale_that_they_fit(grades, scale):
    found = import_ratings(pd.DataFrame({"user": grades, "item": 1, "rating": grades}))[0].scale
    assert (found.low, found.high, found.like_from) == scale


def test_an_error_names_returns_as_the_cause(read):
    with pytest.raises(DataError, match="once returns and dislikes"):
        read("user,item,quantity\na,1,2\na,1,-2\nb,1,1")
