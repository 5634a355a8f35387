"""The published data sets' layouts, with their titles."""

import shutil

import pytest

from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading import ReadOptions, import_ratings, preview, read_ratings
from recboot_gui.data.reading.cleaning import split_title
from recboot_gui.data.sample import load_sample

FLAGS = "0|1" + "|0" * 13 + "|1|0|0|0"
NETFLIX_TITLES = "1,1999,The Matrix\n2,NULL,Misérables, 10,000 Years On\n3,2001,Amélie et Léon\n"
LAYOUTS = {
    "100k": {
        "u.data": "8\t1\t5\t10\n9\t1\t3\t20\n9\t2\t1\t30\n",
        "u1.base": "8\t1\t5\t10\n",
        "u.item": f"1|Matrix, The (1999)|01-Jan-1999||http://x|{FLAGS}\n2|B||||{FLAGS}\n",
    },
    "colons": {
        "ratings.dat": "8::1::5::10\n9::1::3::20\n9::2::1::30\n",
        "movies.dat": '1::Matrix, The (1999)::Action|Sci-Fi\n2::"B: C:::Drama\n',
        "users.dat": "8::F::1::10::48067\n",
    },
    "csv": {
        "ratings.csv": "userId,movieId,rating,timestamp\n8,1,5,10\n9,1,3,20\n9,2,1,30\n",
        "movies.csv": 'movieId,title,genres\n1,"Matrix, The (1999)",Action|Sci-Fi\n2,B,\n',
        "tags.csv": "userId,movieId,tag,timestamp\n8,1,fun,10\n",
    },
    "recbole": {
        "ml.inter": "user_id:token\titem_id:token\trating:float\ttimestamp:float\n"
        "8\t1\t5\t10\n9\t1\t3\t20\n9\t2\t1\t30\n",
        "ml.item": "item_id:token\tmovie_title:token_seq\trelease_year:token\tclass:token_seq\n"
        "1\tMatrix, The\t1999\tAction Sci-Fi\n2\tB\tunknown\tunknown\n",
    },
}


@pytest.mark.parametrize("opened", ["folder", "zip", "file"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_movielens_and_recbole(layout, opened, tmp_path, write, rows_of):
    first, *_ = [write(text, f"set/{name}") for name, text in LAYOUTS[layout].items()]
    source = first if opened == "file" else first.parent
    if opened == "zip":
        source = shutil.make_archive(tmp_path / "set", "zip", tmp_path, "set")
    ratings, report = import_ratings(source)
    assert rows_of(ratings) == [("8", "1", 5, 10), ("9", "1", 3, 20), ("9", "2", 1, 30)]
    assert ratings.title("1") == "The Matrix (1999)"
    assert ratings.catalogue.genres[0] == ("Action", "Sci-Fi")
    assert not report.needs_attention
    assert preview(source).known_layout


def test_movietweetings_keeps_zero_ratings_and_leading_zeros(write, rows_of):
    write("0104257::Tom &amp; Jerry (1992)::\n0000009::Other (1900)::Short\n", "movies.dat")
    ratings, _ = import_ratings(
        write("1::0104257::0::5\n2::0104257::8::5\n2::0000009::10::5\n", "ratings.dat")
    )
    assert rows_of(ratings)[0] == ("1", "0104257", 0, None)
    assert ratings.scale == Scale(0, 10, 8)
    assert ratings.title("0104257") == "Tom & Jerry (1992)"
    assert ratings.catalogue.genres == (("Short",), ())


@pytest.mark.parametrize(
    "names",
    [
        ("combined_data_1.txt", "combined_data_2.txt", "movie_titles.csv"),
        ("training_set/mv_0000001.txt", "training_set/mv_0000002.txt", "movie_titles.txt"),
    ],
)
def test_netflix(names, tmp_path, write, rows_of):
    write("1:\n8,5,1970-01-02\n9,3,1970-01-03\n", names[0])
    second = write("2:\n9,1,1970-01-04\n7,x,1970-01-04\n", names[1])
    write(NETFLIX_TITLES, names[2], "latin-1")
    write("1:\n30878\n", "probe.txt")
    for source in {tmp_path, second.parent}:
        ratings, report = import_ratings(source, ReadOptions(titles_encoding="latin-1"))
        days = [(user, item, value, time // 86400) for user, item, value, time in rows_of(ratings)]
        assert days == [("8", "1", 5, 1), ("9", "1", 3, 2), ("9", "2", 1, 3)]
        assert ratings.title("1") == "The Matrix (1999)"
        assert ratings.title("2") == "Misérables, 10,000 Years On"
        assert [(row.file, row.line) for row in report.examples] == [(second.name, 3)]


def test_netflix_films_carry_across_blocks(write, rows_of, monkeypatch):
    monkeypatch.setattr("recboot_gui.data.reading.text.BLOCK_BYTES", 7)
    path = write("1:\n8,5,2005-01-02\n\n9,3,2005-01-02\n2:\n3:\n9,1,2005-01-02\n", "any.txt")
    assert rows_of(read_ratings(path)) == [
        ("8", "1", 5, None),
        ("9", "1", 3, None),
        ("9", "3", 1, None),
    ]


@pytest.mark.parametrize("ids", ["book_id,goodreads_book_id", "id,book_id"])
def test_goodbooks(ids, write):
    columns = "original_publication_year,original_title,title"
    write(f"{ids},{columns}\n1,2,2008.0,x,Hunger\n2,77,-720.0,y,Odyssey\n", "books.csv")
    ratings = read_ratings(write("user_id,book_id,rating\n1,1,5\n2,2,3\n", "ratings.csv"))
    assert [ratings.title("1"), ratings.title("2")] == ["Hunger (2008)", "Odyssey (720 BCE)"]


def test_book_crossing(write):
    write(
        '"ISBN";"Book-Title";"Year-Of-Publication"\n"034X";"Flu; A Story";"1999"\n', "BX-Books.csv"
    )
    rows = '"1";"034X";"0"\n"2";"034X";"9"\n"3";"034X";"2"\n'
    path = write('"User-ID";"ISBN";"Book-Rating"\n' + rows, "BX-Book-Ratings.csv")
    assert not preview(path).known_layout
    assert "(not_rated)" in import_ratings(path)[1].notes[0]
    ratings, report = import_ratings(path.parent, ReadOptions(not_rated=0))
    assert (ratings.user_ids, report.not_rated) == (("2", "3"), 1)
    assert ratings.title("034X") == "Flu; A Story (1999)"


@pytest.mark.parametrize("column", ["title", "movie"])
def test_items_known_only_by_name(column, write):
    ratings = read_ratings(write(f'name,{column},stars\nAl,"Matrix, The",5\nBo,Heat,2\n'))
    assert ratings.catalogue.titles == ("Heat", "The Matrix")


def test_a_separate_titles_file(write):
    path = write("user,item,rating\n1,12.0,5\n2,12.0,3\n")
    write("id,title\n12,Nearby\n", "movies.csv")
    assert read_ratings(path).title("12.0") == "Nearby"
    assert read_ratings(path, titles="none").title("12.0") == "Item 12.0"
    assert read_ratings(path, titles=write("12;Chosen\n", "x/names.txt")).title("12.0") == "Chosen"


def test_unrelated_titles_nearby_are_only_a_note(write):
    write("id,title\n99,Other\n", "movies.csv")
    _, report = import_ratings(write("user,item,rating\n1,1,5\n2,1,3\n"))
    assert report.titles_file == ""
    assert "none of the rated items" in report.notes[0]


@pytest.mark.parametrize(
    ("filed", "title", "year"),
    [
        ("Matrix, The (1999)", "The Matrix", 1999),
        ("Avventura, L' (Adventure, The) (1960) ", "L'Avventura (The Adventure)", 1960),
        ("Boot, Das (a.k.a. Boat, The)", "Das Boot (a.k.a. The Boat)", 0),
        ("Good, the Bad and the Ugly, The", "The Good, the Bad and the Ugly", 0),
        ("Lord of the Rings, The: Two Towers (2002)", "The Lord of the Rings: Two Towers", 2002),
        ("Monsters, Inc. (2001)", "Monsters, Inc.", 2001),
        ("I, Robot", "I, Robot", 0),
        ("Die, Mommie, Die (2003)", "Die, Mommie, Die", 2003),
        ("1917", "1917", 0),
        ("Fawlty Towers (1975-1979)", "Fawlty Towers (1975-1979)", 0),
        ("Doctor Who (2005– )", "Doctor Who", 2005),
        ("\x1b[32mAme\u0301lie\0\n(2001)\x1b[0m", "Amélie", 2001),
    ],
)
def test_titles_as_people_say_them(filed, title, year):
    assert split_title(filed) == (title, year)


def test_the_sample():
    sample = load_sample()
    assert (sample.n_ratings, sample.n_users, sample.n_items) == (100_004, 671, 9066)
    assert sample.scale == Scale(0.5, 5, 4)
    assert sample.title("2571") == "The Matrix (1999)"
    assert sample.title("73") == "Les Misérables (1995)"
    assert sample.title("108583") == "Item 108583"
    assert "(no genres listed)" not in sample.catalogue.genre_names
