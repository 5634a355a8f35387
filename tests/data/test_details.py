"""What the items are and who the users are."""

import json
import shutil

import pytest

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.data.reading import ReadOptions, import_ratings, read_item_list, read_ratings
from recboot_gui.data.reading.cleaning import split_lists, title_and_year

pytestmark = pytest.mark.filterwarnings("error")

RATINGS = "user,item,rating\n" + "".join(f"{u},{i},{i}\n" for u in (1, 2, 3) for i in (1, 2, 3))


@pytest.fixture
def read(write):
    """Read the ratings beside files given by name, and return them with their notes."""

    def read(files, **options):
        for name, content in ({"ratings.csv": RATINGS} | files).items():
            write(content, f"set/{name}")
        ratings, report = import_ratings(write(RATINGS, "set/ratings.csv"), ReadOptions(**options))
        return ratings, " ".join(report.notes)

    return read


def attributes_of(ratings):
    return {
        each.name: [each.values[code] if code >= 0 else None for code in each.codes]
        for each in ratings.attributes
    }


def test_last_fm(write):
    write("userID\tartistID\tweight\n2\t1\t13883\n2\t2\t90\n3\t1\t4\n", "fm/user_artists.dat")
    write("userID\tfriendID\n2\t3\n3\t2\n", "fm/user_friends.dat")
    write('id\tname\tpictureURL\n1\t"Al" Y\thttp://x/1.jpg\n2\tBo 5\'9"\t\n', "fm/artists.dat")
    write("tagID\ttagValue\n1\tmetal\n2\tseen live\n3\tpop\n", "fm/tags.dat")
    rows = "userID\tartistID\ttagID\tyear\n2\t1\t1\t2009\n2\t1\t2\t2009\n3\t2\t3\t2010\n"
    ratings = read_ratings(write(rows, "fm/user_taggedartists.dat").parent)
    catalogue = ratings.catalogue
    assert (ratings.feedback, catalogue.kind) == ("counts", "artist")
    assert (catalogue.titles, catalogue.tags) == (('"Al" Y', "Bo 5'9\""), (("metal",), ("pop",)))
    assert not any(catalogue.pictures)


def test_shelves_become_tags_with_the_most_telling_first(read):
    shelves = ["to-read", "fiction", "science-fiction", "romance", "Science Fiction", "books-i-own"]
    counts = {70: [900, 100, 70, 3, 20, 50], 80: [900, 90, 0, 80, 0, 0], 90: [5, 60, 0, 0, 0, 0]}
    rows = [f"{book},{tag},{n}\n" for book, own in counts.items() for tag, n in enumerate(own)]
    ratings, _ = read(
        {
            "books.csv": "item,goodreads_book_id,title,authors\n1,70,A,Card\n2,80,B,\n3,90,C,\n",
            "tags.csv": "tag_id,tag_name\n" + "".join(f"{k},{s}\n" for k, s in enumerate(shelves)),
            "book_tags.csv": "goodreads_book_id,tag_id,count\n" + "".join(rows),
        }
    )
    catalogue = ratings.catalogue
    assert catalogue.tags == (("science-fiction", "fiction"), ("romance", "fiction"), ("fiction",))
    assert (catalogue.creators[0], catalogue.kind) == ("Card", "book")


@pytest.mark.parametrize(
    ("cells", "style", "first"),
    [
        (["Action Sci-Fi"], "tokens", ("Action", "Sci-Fi")),
        (["'Books', 'Arts, Crafts & More'"], "tokens", ("Books", "Arts, Crafts & More")),
        (["Coffee & Tea", "Bars, Pubs"], "tokens", ("Coffee & Tea",)),
        (["""[['Toys', "Kid's, Big"], ['Toys', 'Dolls']]"""], "", ("Toys", "Kid's, Big", "Dolls")),
        (["[{'id': 16, 'name': 'Animation'}, {'id': 3, 'name': 'War'}]"], "", ("Animation", "War")),
        (["Shoes, Bags &amp; Hats", "Home|Garden"], "", ("Shoes, Bags & Hats",)),
        (["Books > Mystery, Thriller"], "single", ("Books", "Mystery, Thriller")),
        (["Clothing, Shoes & Jewelry"], "single", ("Clothing, Shoes & Jewelry",)),
        (["Comedy, Drama"], "", ("Comedy", "Drama")),
        (["[Action, Indie]"], "tokens", ("Action", "Indie")),
        (["[]"], "", ()),
    ],
)
def test_lists_of_genres(cells, style, first):
    assert split_lists(cells, style)[0] == first


@pytest.mark.parametrize(
    ("title", "date", "expected"),
    [
        ("Letters (1882–1971)", "", ("Letters (1882–1971)", 0)),
        ("Letters (1882-1971)", "1995.0", ("Letters (1882-1971)", 1995)),
        ("Towers", "1975-1979", ("Towers (1975–1979)", 1975)),
        ("Heat", "1995-12-15", ("Heat", 1995)),
        ("Tablets", "-1750.0", ("Tablets", -1750)),
        ("Odes", "23 B.C.", ("Odes", -23)),
    ],
)
def test_years(title, date, expected):
    assert title_and_year(title, date) == expected


def test_recbole_items_without_titles_and_users(write):
    write("item_id:token\tgenre:token_seq\n1\tAction War\n2\tDrama\n", "r/r.item")
    write("user_id:token\tage:token\tzip_code:token\n7\t17\t123\n8\t60\t456\n", "r/r.user")
    ratings = read_ratings(write("user_id:token\titem_id:token\n7\t1\n8\t1\n8\t2\n", "r/r.inter"))
    assert ratings.catalogue.genres == (("Action", "War"), ("Drama",))
    assert attributes_of(ratings) == {"age": ["Under 18", "56+"]}


def test_amazon_metadata(write):
    reviews = [{"reviewerID": u, "asin": "B1", "overall": r} for u, r in (("x", 1.0), ("y", 5.0))]
    write("{'asin': 'B1', 'title': 'Pan', 'categories': [['Home', 'Pots, Pans']]}\n", "meta_H.json")
    catalogue = read_ratings(write("\n".join(map(json.dumps, reviews)), "reviews.json")).catalogue
    assert (catalogue.genres, catalogue.kind) == ((("Home", "Pots, Pans"),), "product")


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ('item\ttitle\n1\t"Odd\n2\tPlain\n3\tSingle 12"\n', ('"Odd', "Plain", 'Single 12"')),
        ('title,item\n"Odd,1\nPlain,2\nSingle 12",3\n', ('"Odd', "Plain", 'Single 12"')),
        ('item,title\n1,"Odd\n8,Twelve"\n2,B\n3,"C, D"\n', ('"Odd', "B", "C, D")),
        ('item,title,about\n1,A,"two\nlines, here"\n2,B,\n3,"C\nD",\n', ("A", "B", "C D")),
        ('item,title\n1,"A \\"B\\", C"\n2,"12\\""\n3,"D"\n', ('A "B", C', '12"', "D")),
        ('item,title\n1,"C:\\"\n2,"""B"""\n3,D\n', ("C:\\", '"B"', "D")),
        ("item,title\n1,A, B, C\n2,10,000 BC\n3,D,\n", ("A, B, C", "10,000 BC", "D")),
        ("item,title,year\n1,A, B,1999\n2,10,000 BC,2008\n3,D,\n", ("A, B", "10,000 BC", "D")),
        ("item,title,genres\n1,A, B,War\n2,C,War,Drama\n3,D,War\n", ("A, B", "C", "D")),
        ("1,A,War\n2,Night, and Luck,Drama\n3,D,War\n", ("A", "Night, and Luck", "D")),
        ('item,title\n1,"Odd\n2,"B, b"\n3,C\n', ('"Odd', "B, b", "C")),
        ("item;title\n1;A; B\n2;C\n3;D\n", ("A; B", "C", "D")),
    ],
)
def test_careless_quotes_and_extra_cells_lose_no_title(content, titles, read):
    assert read({"items.csv": content})[0].catalogue.titles[:3] == titles


def test_repaired_and_lost_rows_are_reported(read):
    ratings, notes = read({"items.csv": "item,title,about\n1,A,B,x\n2,C, D,y\n3,E,z\n"})
    assert ratings.catalogue.titles == ("", "C, D", "E")
    assert "such as line 2, were left out" in notes
    assert "line 3, has too many cells" in notes


def test_items_that_nobody_rated_are_new_up_to_a_limit(read, monkeypatch):
    files = {"items.csv": "id,name\n9,Nine\n1,A\n9,Again\n2,B\n3,C\n7,\n8,Eight\n"}
    ratings, _ = read(files)
    assert (ratings.n_items, ratings.catalogue.ids[3:], ratings.title(9)) == (3, ("9", "8"), "Nine")
    monkeypatch.setattr(limits, "MAX_NEW_ITEMS", 1)
    ratings, notes = read(files)
    assert (ratings.catalogue.n_new, "Only the first 1" in notes) == (1, True)


def test_an_item_below_the_minimum_is_not_new(write):
    write("id,name\n1,A\n2,B\n3,C\n4,Rare\n5,New\n", "items.csv")
    ratings = read_ratings(write(RATINGS + "1,4,2\n"), min_item_ratings=2)
    assert ratings.catalogue.titles == ("A", "B", "C", "New")


PICTURED = {
    "items.csv": "id,name,image\n1,A,art/One.JPG\n2,B,two.png\n3,C,../secret.png\n",
    "art/one.jpg": b"1",
    "images/two.png": b"2",
    "../secret.png": b"secret",
}


def test_pictures_come_from_below_the_table_only(read, tmp_path):
    ratings, notes = read(PICTURED)
    assert ratings.catalogue.pictures == (b"1", b"2", b"")
    assert "no picture for 1 item: “../secret.png”" in notes
    packed = shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "set")
    for source in (packed, tmp_path / "set"):
        assert import_ratings(source)[0].catalogue.pictures == (b"1", b"2", b"")
    assert not any(read(PICTURED, pictures="none")[0].catalogue.pictures)


def test_a_chosen_folder_matches_addresses_and_ids_but_follows_no_link_out(read, write, tmp_path):
    folder = write(b"1", "shots/a b.jpg").parent
    write(b"2", "shots/2.webp")
    (folder / "3.png").symlink_to(write(b"secret", "secret.png"))
    table = "id,name,image_url\n1,A,https://x/y/a%20b.jpg?w=9\n2,B,\n3,C,\n"
    assert read({"items.csv": table}, pictures=folder)[0].catalogue.pictures == (b"1", b"2", b"")
    with pytest.raises(DataError, match="not a folder"):
        read({}, pictures=tmp_path / "gone")


@pytest.mark.parametrize("limit", ["MAX_PICTURE_BYTES", "MAX_PICTURES_BYTES"])
def test_pictures_past_a_limit_are_refused(limit, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(DataError, match=r"the most that RecBoot reads.*\(pictures\)"):
        read(PICTURED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("users.dat", "3::F::1::10::48067\n1::M::25::12::70072\n9::M::56::0::1\n"),
        ("u.user", "3|16|F|school student|T8H1N\n1|34|M|programmer|94043\n"),
        (
            "people.csv",
            "Name;id;gender;age;occupation;E-mail\nA;3;F;17,0;school student;a@x\n"
            "B;1;M;25;programmer;b@x\nC;2;NA;244;#N/A;c@x\n",
        ),
    ],
)
def test_user_attributes(name, content, read, tmp_path):
    ratings, notes = read({name: content}, users=tmp_path / "set" / name)
    assert notes == ""
    assert attributes_of(ratings) == {
        "gender": ["M", None, "F"],
        "age": ["25-34", None, "Under 18"],
        "occupation": ["programmer", None, "school student"],
    }


def test_attributes_beside_the_ratings_follow_the_users_that_stay(write):
    rows = "user,item,rating,sex\na,1,5,f\nb,1,1,F\nb,2,2,F\nc,1,1,M\nc,2,4,M\n"
    assert attributes_of(read_ratings(write(rows), min_user_ratings=2)) == {"sex": ["F", "M"]}


def test_attributes_past_a_limit(read, tmp_path, monkeypatch):
    files = {"users.csv": "user,town,plan\n1,A,x\n2,B,y\n3,C,x\n"}
    monkeypatch.setattr(limits, "MAX_ATTRIBUTE_VALUES", 2)
    ratings, notes = read(files)
    assert (list(attributes_of(ratings)), "Left out “town”" in notes) == (["plan"], True)
    monkeypatch.setattr(limits, "MAX_ATTRIBUTES", 1)
    assert "User attributes were left out" in read(files)[1]
    with pytest.raises(DataError, match="over 1 attributes"):
        read(files, users=tmp_path / "set/users.csv")


@pytest.mark.parametrize(
    ("content", "items", "unknown"),
    [
        ("1\n\n4\n77\n", (0, 3), ("77",)),
        ("\ufefftitle\r\nMatrix, The (1999)\r\nheat (1986)\r\n", (0, 2), ()),
        ('# sold out\n"The Matrix"\nHEAT\nsalt, smoke\n', (0, 1, 2, 3), ()),
        ("Stock report\ncount;item\n1;2.0\n1;3\n", (1, 2), ()),
        ("2,out of stock\n3,unsuitable\n", (1, 2), ()),
        ("", (), ()),
    ],
)
def test_a_list_of_items(content, items, unknown, read, write):
    table = 'id,title\n1,The Matrix (1999)\n2,Heat (1995)\n3,Heat (1986)\n4,"Salt, Smoke"\n'
    catalogue = read({"movies.csv": table})[0].catalogue
    assert read_item_list(write(content, "list.txt"), catalogue) == (items, unknown)


def test_a_list_of_other_things_is_refused(read, write):
    with pytest.raises(DataError, match="names no item"):
        read_item_list(write("milk\neggs\n", "list.txt"), read({})[0].catalogue)
