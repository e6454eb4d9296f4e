"""Encodings, currencies and headers outside the United States."""

import io

import pytest

from skfilm.datasets import read_films
from tests.datasets.reading.helpers import read_column, read_text, reported, workbook

PLAIN = [f"Night Ferry {number}" for number in range(9)]


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        *[("utf-8", [*PLAIN, one]) for one in ["5 € Inn", "Déjà Vu", "夜航", "🎬"]],
        ("utf-8", ["Déjà Vu"]),
        ("utf-8", [*PLAIN * 3000, "Déjà Vu"]),
        *[(e, ["El último verano"]) for e in ["utf-8-sig", "utf-16", "utf-16-le"]],
        ("cp1252", [*PLAIN, "Déjà Vu"]),
        ("cp1252", ["El último verano – “otra” mañana"]),
        ("gbk", ["夜航的渡船，两姐妹回到山里"]),
        ("cp949", ["바다의 노래", "겨울 정거장", "마지막 손님"]),
        ("cp932", ["夜のフェリー", "紙の月のやど"]),
        ("cp1251", ["Ночной паром", "Бумажные луны"]),
    ],
    ids=range(15),
)
def test_encodings(encoding, titles):
    text = "title,n\n" + "".join(f"{title},{n}\n" for n, title in enumerate(titles))
    films, _ = reported(read_films, io.BytesIO(text.encode(encoding)))
    assert films["title"].tolist() == titles


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("utf-8-sig", "Déjà Vu"), ("cp1250", "Łódź"), ("cp1252", "DÃ©jÃ¨")],
)
def test_a_named_encoding_is_used_as_it_is(encoding, title):
    content = io.BytesIO(f"title\n{title}".encode(encoding))
    assert read_films(content, encoding=encoding)["title"][0] == title


@pytest.mark.parametrize("encoding", ["utf-8", "no-such"])
def test_a_wrong_encoding_is_an_error(encoding):
    with pytest.raises(ValueError, match=f"isn't text in {encoding}"):
        read_films(io.BytesIO("title\nDéjà".encode("cp1252")), encoding=encoding)


@pytest.mark.parametrize(
    ("currency", "amount", "spellings"),
    [
        ("EUR", 1.5e6, "€1.5M|1.500.000 €|EUR 1,500,000|1,5 Mio. Euro|1,5 M€"),
        ("GBP", 1.5e6, "£1.5m|1.5 million pounds"),
        ("CNY", 1.246e9, "12.46亿元|¥1,246,000,000|CN¥1.246 billion|124600万人民币"),
        ("KRW", 1.2e9, "12억원|₩1,200,000,000|120000만 원|1.2 billion won"),
        ("JPY", 1.2e9, "12億円|¥1,200,000,000"),
        ("JPY", 4.043e10, "404億3000万円|404億3,000万円"),
        ("KRW", 135_748_398_910, "1357억 4839만 8910원"),
        ("CNY", 1.2e8, "1亿2000万元|1亿2千万元"),
        ("INR", 3e9, "₹300 crore|Rs. 300 cr|INR 3,00,00,00,000|30000 lakh rupees"),
        ("CAD", 9000, "CA$9,000|C$9000|9 000 $ CAD"),
        ("BRL", 9000, "R$ 9.000,00"),
        ("SEK", 9e6, "9 Mkr|9 000 000 kr"),
    ],
)
def test_only_the_chosen_currency_is_kept(currency, amount, spellings):
    cells = [*spellings.split("|"), "US$7,000", "150万美元"]
    films, report = read_column("budget", cells, currency=currency)
    assert films["budget"].fillna(0).tolist() == [amount] * (len(cells) - 2) + [0, 0]
    assert "made missing: 2" in report
    films, report = read_column("budget", cells[:-2])
    assert films["budget"].isna().all()
    assert "currency=" in report


@pytest.mark.parametrize(
    ("header", "cell", "currency", "amount"),
    [
        ("票房", "12.46亿", "CNY", 1.246e9),
        ("Gross", "1.234万", "CNY", 12_340),
        ("Gross", "300 cr", "INR", 3e9),
        ("Gross", "45 lakh", "INR", 4.5e6),
        ("매출액", "1,200,000", "KRW", 1.2e6),
    ],
)
def test_amounts_with_no_sign(header, cell, currency, amount):
    films, report = read_column(header, [cell])
    assert films["revenue"][0] == amount
    assert "probably not dollars" in report
    assert f"currency={currency!r}" in report
    films, report = read_column(header, [cell], currency=currency)
    assert (films["revenue"][0], report) == (amount, "")


@pytest.mark.parametrize(
    ("header", "currency", "amount"),
    [
        ("Gross (€m)", "EUR", 5e6),
        ("票房(万元)", "CNY", 5e4),
        ("₹ Gross cr", "INR", 5e7),
    ],
)
def test_a_currency_in_a_header(header, currency, amount):
    assert read_column(header, ["5"], currency=currency)[0]["revenue"][0] == amount
    films, report = read_column(header, ["5"])
    assert "revenue" not in films
    assert header in report
    assert "currency=" in report


def test_a_currency_is_given_by_its_code():
    with pytest.raises(ValueError, match=r"ISO 4217.*'euros'"):
        read_text("title\nA", currency="euros")


@pytest.mark.parametrize(
    ("number_format", "currency"),
    [
        ('"R$"\\ #,##0.00', "BRL"),
        ("R$ #,##0", "BRL"),
        ("[$CHF-807] #,##0", "CHF"),
        ('#,##0\\ "kr"', "SEK"),
        ("#,##0\\ \\k\\r", "SEK"),
        ("[$$-1009]#,##0", "CAD"),
        ("[$$-80A]#,##0", "MXN"),
        ("[$$-en-AU]#,##0", "AUD"),
        ('"€"0.0,,"M"', "EUR"),
        ("[$$-409]#,##0;[Red]-#,##0", "USD"),
        ('_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "USD"),
    ],
)
def test_a_currency_in_a_cells_format(number_format, currency):
    def edit(sheet):
        sheet["B2"].number_format = sheet["C2"].number_format = number_format

    rows = {"A": [["title", "budget", "advertising"], ["A", 1_500_000, 9000]]}
    films = read_films(workbook(rows, edit), currency)
    assert films.iloc[0].tolist() == ["A", 1_500_000, 9000]
    other = "GBP" if currency == "USD" else "USD"
    films, report = reported(read_films, workbook(rows, edit), other)
    assert films["budget"].isna().all()
    assert "isn't in" in report


@pytest.mark.parametrize(
    "headers",
    [
        "영화명,개봉일,매출액,매출액,관객수\n,,,점유율,",
        "영화명,개봉일,매출액,,관객수\n,,(원),점유율,(명)",
        "영화명,개봉일,전국,,\n,,매출액,점유율,관객수",
        "영화명,개봉일,매출액,점유율,관객수\nTitle,Release date,Sales,Share,Admissions",
    ],
)
def test_korean_headers_in_two_rows(headers):
    row = '바다의 노래,2019년 2월 15일,"9,100,000,000",12%,"1,050,000"'
    films, _ = read_text(f"{headers}\n{row}", currency="KRW")
    assert films[["title", "year", "revenue"]].values.tolist() == [
        ["바다의 노래", 2019, 9.1e9]
    ]
    assert films.iloc[0, -1] == 1_050_000


def test_spaces_between_chinese_names():
    films, _ = read_text(
        "影片名称,电影评分,主演\n甲,8.1,王一川 李·二河 张三江\n乙,7,周四"
    )
    assert films["cast"].tolist() == [["王一川", "李·二河", "张三江"], ["周四"]]
    assert films["rating"].tolist() == [8.1, 7]
    japanese = read_column("cast", ["山田 太郎、佐藤 花子", "鈴木 一郎"])[0]
    assert japanese["cast"].tolist() == [["山田 太郎", "佐藤 花子"], ["鈴木 一郎"]]


@pytest.mark.parametrize(
    "row", ['7.5;"1,200";0.25', "7,5;1.200;0,25", "7,5;1\xa0200;0,25", "7.5;1200;0.25"]
)
def test_other_columns_follow_the_tables_decimal_mark(row):
    films, _ = read_text(f"title;rating;screens;share\nA;{row}\nB;;NA;")
    assert films.iloc[0].tolist() == ["A", 7.5, 1200, 0.25]


@pytest.mark.parametrize("cell", ["1亿2", "1亿2千", "1万2", "1万2亿"])
def test_a_spoken_or_disordered_amount_is_not_guessed(cell):
    films, report = read_column("budget", ["3亿", cell], currency="CNY")
    assert films["budget"].fillna(0).tolist() == [3e8, 0]
    assert "isn't a number" in report
