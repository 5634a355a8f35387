"""Tables that are spread over files, or are not a row per rating at all."""

import io
import json
import zipfile

import pandas as pd
import pytest

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading import ReadOptions, import_ratings, preview

TABLE = pd.DataFrame({"user": list("aabbcc"), "item": [1, 2] * 3, "rating": [5, 1, 4, 2, 3, 5]})
GOODS = ["milk", "bread", "jam", "tea", "eggs"]


@pytest.mark.parametrize(
    "names", [["2024-03-09", "2024-03-10"], ["day 9", "day 10"], ["apr", "may"]]
)
def test_files_with_one_header_are_one_log(names, write, tmp_path, rows_of):
    write("user,item,rating\na,1,1\nb,1,4\n", f"set/{names[0]}.csv")
    write("user,item,rating\na,1,5\n", f"set/{names[1]}.csv")
    write("user,gender\na,F\nb,M\n", "set/customers.csv")
    ratings, report = import_ratings(tmp_path / "set")
    assert rows_of(ratings) == [("a", "1", 5, None), ("b", "1", 4, None)]
    assert "Joined 2 files" in report.summary() and len(ratings.attributes) == 1
    alone = import_ratings(tmp_path / "set", ReadOptions(file=f"{names[0]}.csv"))[0]
    assert alone.values.tolist() == [1, 4]


def test_a_year_of_files_is_one_log_but_returns_are_not_part_of_it(write, tmp_path):
    for day in range(40):
        write(f"user,item\nu{day},1\n", f"set/orders-{day}.csv")
    assert import_ratings(tmp_path / "set")[0].n_users == 40
    write("user,item\nu1,1\nu2,1\n", "set/returns.csv")
    assert "several possible" in preview(tmp_path / "set").problem


@pytest.mark.parametrize(
    ("names", "is_one_log"),
    [
        (["2024-03-09/ratings", "2024-03-10/ratings"], True),
        (["ml-20m/ratings", "ml-25m/ratings"], False),
        (["positive", "negative"], False),
    ],
)
def test_names_tell_whether_files_are_stretches_of_one_log(names, is_one_log, write, tmp_path):
    for number, name in enumerate(names):
        write(f"user,item,rating\nu{number},1,{1 + 4 * number}\n", f"set/{name}.csv")
    problem = preview(tmp_path / "set").problem
    assert problem is None if is_one_log else "several possible" in problem


def test_no_file_of_a_log_is_passed_over_in_silence(write, tmp_path):
    write("user,item,quantity\na,1,1\nb,1,2\n", "set/day-2.csv")
    write("order_id,reason\n7,broken\n", "set/returns.csv")
    assert "Did not read “returns.csv”" in import_ratings(tmp_path / "set")[1].notes[-1]
    write("user,item\nc,1\nd,1\n", "set/day-1.csv")
    assert "several possible" in preview(tmp_path / "set").problem


def baskets(cells, separator=",", least=2, most=4):
    sizes = range(least, most + 1)
    rows = ([cells[(n + k) % 5] for k in range(sizes[n % len(sizes)])] for n in range(30))
    return [separator.join(row) for row in rows]


@pytest.mark.parametrize(
    "lines",
    [
        baskets(GOODS),
        baskets(GOODS, least=3, most=3),
        baskets(list("12345"), " ", 1, 5),
        ["Item 1,Item 2,Item 3,Item 4", *baskets(GOODS)],
        [f"{n},{row}" for n, row in enumerate(baskets(GOODS))],
        ["customer,items", *(f'c{n},"{row}"' for n, row in enumerate(baskets(GOODS)))],
        ["customer,SKU", *(f'c{n},"{row}"' for n, row in enumerate(baskets(GOODS)))],
    ],
)
def test_baskets_are_refused_by_that_name(lines, write):
    with pytest.raises(DataError, match="basket"):
        import_ratings(write("\n".join(lines)))


@pytest.mark.parametrize("form", ["[S{0}] Tray", "{{{0}-AB}}", "Film {0}, The", "Shirt, size {0}"])
def test_brackets_and_commas_in_a_name_make_no_basket(form, write):
    rows = (f'u{n // 3},"{form.format(n % 7)}"' for n in range(30))
    assert import_ratings(write("\n".join(["user,product", *rows])))[0].n_items == 7


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("order_id,product_id,add_to_cart_order,reordered,aisle", "another file"),
        ("OrderID,ProductID,UnitPrice,Quantity,Discount", "another file"),
        ("title,average_rating,ratings_count,num_pages,stock", "table of items"),
        ("movie_id,rating,votes,runtime,metascore", "table of items"),
        ("Title,My Rating,Average Rating,Number of Pages,Read Count", "one person"),
    ],
)
def test_small_numbers_alone_do_not_make_a_grid(header, cause, write):
    rows = [f"{n + 100},{n % 5 + 1},{n % 4 + 1},{n % 3},{n % 2}" for n in range(30)]
    with pytest.raises(DataError, match=cause):
        import_ratings(write("\n".join([header, *rows])))


@pytest.mark.parametrize("opened", ["set", "set/order_products.csv"])
def test_the_file_with_the_user_s_id_is_named(opened, write, tmp_path):
    write("order_id,product_id,quantity\n1,7,1\n2,7,2\n", "set/order_products.csv")
    write("order_id,user_id,order_dow\n1,a,0\n2,b,3\n", "set/orders.csv")
    write("product_id,product_name\n7,Jam\n", "set/products.csv")
    with pytest.raises(DataError, match=r"user's id is in another file, orders\.csv"):
        import_ratings(tmp_path / opened)


@pytest.mark.parametrize(
    "content",
    [
        "Date,Name,Year,Letterboxd URI,Rating\n2024-01-02,Heat,1995,x,4.5\n2024-01-03,Up,2009,y,3",
        "Const,Your Rating,Date Rated,Title,Rated At\ntt1,9,2024-01-02,Heat,\ntt2,6,2024-01-03,Up,",
        "user,item,rating,date\nme,1,5,01/02/2024\nme,2,1,03/04/2024",
        "user,item,mood\nme,1,5\nme,2,1",
    ],
)
def test_one_person_s_export_is_refused_for_that_first(content, write):
    with pytest.raises(DataError, match="one person's"):
        import_ratings(write(content))


@pytest.mark.parametrize("orient", ["index", "columns", "records", "split", "table", "values"])
def test_json_in_every_orientation(orient, write, rows_of):
    ratings, _ = import_ratings(write(TABLE.to_json(orient=orient), "table.json"))
    assert rows_of(ratings) == rows_of(import_ratings(TABLE)[0])


def test_json_with_a_key_for_each_person(write):
    people = {
        f"Pat {n}": {f"Film {k}": 1 + (n + k) % 5 for k in range(4) if k != n} for n in range(7)
    }
    ratings, _ = import_ratings(write(json.dumps(people), "table.json"))
    assert (ratings.user_ids, ratings.n_items) == (tuple(people), 4)


def test_a_workbook_s_main_part_may_have_any_name(write, rows_of):
    TABLE.to_excel(book := io.BytesIO(), index=False)
    path = write("", "table.xlsx")
    with zipfile.ZipFile(book) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"workbook.xml", b"main.xml")
            target.writestr(name.replace("workbook.xml", "main.xml"), content)
    assert rows_of(import_ratings(path)[0]) == rows_of(import_ratings(TABLE)[0])
