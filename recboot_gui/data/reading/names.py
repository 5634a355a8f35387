"""The column names that are known for each role, and the words that tell the kind of item."""

import re
import unicodedata

_USERS = "user customer cust reviewer member person rater viewer reader respondent participant"
_ITEMS = "item movie film book product anime game song show joke business recipe"
_MORE_USERS = "visitor buyer shopper client listener player subscriber student account profile"
_MORE_ITEMS = "sku track article video app course place venue hotel restaurant post content news"
_HAPPENINGS = "event order purchase invoice transaction click"


def _with(words: str, endings: str) -> str:
    return " ".join(word + ending for word in words.split() for ending in endings.split())


# For each role, groups of names from the most to the least specific.
_USUAL = {
    "user": [
        "customeruniqueid",  # Beside it, the customer's id is new for each order.
        _with(_USERS, "id idx no") + " uid",
        f"{_USERS} users",
        _with(_USERS, "name"),
    ],
    "item": [_with(_ITEMS, "id idx no") + " iid mid isbn asin", f"{_ITEMS} items movies"],
    "rating": [
        "rating",
        _with(f"{_ITEMS} user my your star", "rating") + " ratings",
        "score stars overall rate grade myscore",
    ],
    "time": [
        "timestamp unixtimestamp unixtime unixreviewtime ratedat daterated ratingdate tstamp ts",
        "datetime createdat datecreated reviewtime reviewdate",
        "date createddate",
        "time createdtime",
    ],
    "title": ["title", _with(_ITEMS, "title name") + " itemsitemname"],
    "year": [
        "year releaseyear originalpublicationyear yearofpublication yearofrelease",
        "releasedate",
    ],
    "genres": [
        "genres genre",
        "class categories category",
        "maincategory categoryname categorycode itemcategory productcategory 类型 类别 分类",
        "itemsitemcategory productcategories productcategoryname categoryl1 productgroupname",
    ],
    "creator": [
        "author authors bookauthor authorname creator creators writer 作者",
        "artist artists artistname band director directors developer brand 歌手 导演 品牌",
        "itembrand itemsitembrand vendor",
    ],
    "tags": ["tags keywords 标签", "labels"],
    "picture": [
        _with("picture image poster cover photo img", "file path filename name"),
        "picture image poster cover photo img thumbnail 图片 封面",
        _with("picture image poster cover photo img im", "url urlm"),
    ],
    "url": [
        _with(f"{_ITEMS} artist album track page detail", "url link"),
        "url link permalink href 链接 网址",
        "website homepage weburl storeurl shopurl canonicalurl imdburl",
    ],
}
# These count only where the names above do not give a user, an item and a rating. Beside those
# three, a column such as "artist" or "quantity" is only a detail.
_WIDER = {
    "user": [
        _with(_MORE_USERS, "id no") + " " + _with(_USERS, "code key number"),
        _with("用户 用戶 使用者 顾客 客户 会员 ユーザー 사용자", "id 编号 編號"),
        f"{_MORE_USERS} customers 用户 用戶 使用者 顾客 客户 用户名 ユーザー 사용자",
        "benutzer nutzer kunde utilisateur usuario usuário utente cliente пользователь",
        "customeruser customeruserid",
        "effectiveuserid userpseudoid anonymousid appinstanceid",
        "email customeremail useremail buyeremail emailaddress",
        "billingemail billingemailaddress",
        "sessionid session",
    ],
    "item": [
        _with(_MORE_ITEMS, "id no") + " " + _with(_ITEMS, "code key number") + " stockcode",
        "itemsitemid productsku itemsku variantsku productvariantsku",
        "parentasin "
        + _with("电影 電影 影片 商品 物品 产品 图书 书籍 歌曲 项目 映画 アイテム", "id 编号 編號"),
        f"{_MORE_ITEMS} products 电影 電影 影片 商品 物品 产品 图书 书籍 歌曲 项目 映画 アイテム",
        "artikel produkt produit producto película livre buch libro фильм товар",
        "trackname tracktitle itemdescription",
        "albumid",
        "album albumname",
        "artistid bandid",
        "artist artistname band",
    ],
    "rating": [
        "feedback vote ratingvalue reviewscore reviewrating 评分 評分 打分 分数 星级 評価 평점",
        "bewertung calificación puntuación valoración avaliação voto оценка",
    ],
    "count": [
        "plays playcount playcounts listens listencount scrobbles hours hoursplayed playtime "
        "playtimeforever minutes minutesplayed msplayed weight quantity qty count counts "
        "clicks views purchases visits units frequency 次数 播放次数 数量",
        _with("lineitem item items product order", "quantity qty") + " quantityordered qtyordered",
        "quantitypurchased itemspurchased netitemssold netquantity",
        _with("play click view purchase visit", "count s") + " " + _with("num n total", "plays"),
    ],
    "event": [
        "event eventtype eventname action actiontype behavior behaviour behaviortype "
        "behaviourtype interaction interactiontype feedbacktype activity 行为 行为类型"
    ],
    "time": [
        _with(_HAPPENINGS, "timestamp datetime")
        + " "
        + _with("played purchased ordered clicked viewed", "at")
        + " 时间戳 時間戳 评分时间",
        _with(_HAPPENINGS, "date") + " tdat",
        _with(_HAPPENINGS, "time"),
        "日期 datum fecha",
        "时间 時間 uhrzeit hora",
    ],
    "title": [
        _with("电影 電影 商品 物品 产品 歌曲", "名 名称 名稱")
        + " 标题 標題 片名 书名 titel titre título lineitemname"
    ],
    "year": ["publicationyear published 年份"],
}
# What is known about a person, where it stands beside their ratings.
USER_ATTRIBUTES = frozenset(
    ("gender", "sex", "age", "agegroup", "occupation", "性别", "年龄", "职业")
)
_KINDS = {
    "film": "film movie movielens movietweeting netflix 电影 電影 影片 映画",
    "book": "book novel goodbook goodread isbn 图书 书籍",
    "song": "song track 歌曲",
    "album": "album",
    "artist": "artist band",
    "game": "game boardgame",
    "product": "product sku asin stock purchase order 商品 产品",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_DECORATION = re.compile(r":(token|float)(_seq)?$|\([^()]*\)$|\[[^][]*\]$")


def _ranks(*tables: dict[str, list[str]]) -> dict[str, list[tuple[str, tuple[int, int]]]]:
    found: dict[str, list[tuple[str, tuple[int, int]]]] = {}
    for tier, table in enumerate(tables):
        for role, groups in table.items():
            for rank, group in enumerate(groups):
                for name in dict.fromkeys(group.split()):
                    found.setdefault(name, []).append((role, (tier, rank)))
    return found


_RANKS = {False: _ranks(_USUAL), True: _ranks(_USUAL, _WIDER)}


def undecorated(name: str) -> str:
    """Reduce "age:token" and "Age (years)" to "age" and "Age"."""
    return _DECORATION.sub("", unicodedata.normalize("NFKC", name[:100]).strip()).strip()


def plain_name(name: str) -> str:
    """Reduce "User-ID", "user_id:token" and "Rating (1-5)" to "userid" and "rating"."""
    return "".join(filter(str.isalnum, undecorated(name.casefold())))


def role_of(name: str, wide: bool = True) -> str | None:
    roles = _RANKS[wide].get(plain_name(name))
    return roles[-1][0] if roles else None


def roles_named(names: list[str], wide: bool = True) -> dict[str, list[int]]:
    """Return, for each role that is named, the columns with the most specific name for it."""
    found: dict[str, dict[tuple[int, int], set[int]]] = {}
    for column, name in enumerate(names):
        for role, rank in _RANKS[wide].get(plain_name(name), ()):
            found.setdefault(role, {}).setdefault(rank, set()).add(column)
    return {role: sorted(ranks[min(ranks)]) for role, ranks in found.items()}


def n_roles(names: list[str]) -> int:
    """How many cells of a row name different roles."""
    return len({columns[0] for columns in roles_named(names).values()})


def kind_named(*names: str) -> str:
    """Return the first kind of item in names like "artistID" and "books.csv", or nothing.

    Anything can be a product, so that comes last.
    """
    text = " ".join(names).casefold().replace("u.item", "film")
    words = (re.sub("(id|name|title|code|s)$", "", word) for word in re.findall(r"[^\W\d_]+", text))
    kinds = [_KIND_OF[word] for word in words if word in _KIND_OF]
    return min(kinds, key=lambda kind: kind == "product", default="")
