from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phylohac.errors import InputError
from phylohac.formats.dates import Date, are_dates, parse_dates

SPELLINGS = {
    "2021-11-21": [
        "2021-11-21", "2021/11/21", "2021.11.21", "20211121", "21/11/2021", "11/21/2021",
        "21.11.21", "21-NOV-2021", "21 November 2021", "Nov 21, 2021", "21Nov21", "2021-Nov-21",
        " 2021-11-21 00:00:00", "2021-11-21T14:30:00Z", "11/21/2021 2:30 PM",
    ],
    "2012-03": ["2012-03", "2012-03-XX", "2012-03-00", "03/2012", "Mar-2012", "xx/03/2012"],
    "2012": ["2012", "2012-XX-XX", "2012-??-??", "XX/XX/2012"],
    "1997-12-31": ["31/12/97"],
    "None": ["", "NA", "missing", "not collected", "XXXX-XX-XX", "?", "-", "Unknown"],
}  # fmt: skip


@pytest.mark.parametrize(("iso", "cell"), [(k, c) for k, cells in SPELLINGS.items() for c in cells])
def test_spellings(iso, cell):
    assert str(parse_dates([cell], "date")[0]) == iso


@pytest.mark.parametrize("cell", ["2021-02-30", "31/31/2021", "soon", "44521", "2021.5", "Nov-21"])
def test_what_is_no_date_is_named(cell):
    with pytest.raises(InputError, match=f"sampled must hold dates, but it has '{cell}'"):
        parse_dates(["2021", cell], "sampled")


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%Y-%m-%d", "%Y%m%d"]),
)
def test_one_clear_row_settles_the_column(days, layout):
    days = [*days, date(2020, 1, 13)]
    found = parse_dates([day.strftime(layout) for day in days], "date")
    assert [each.earliest for each in found] == [each.latest for each in found] == days


def test_day_and_month_are_never_guessed():
    with pytest.raises(InputError, match="03/04/2021 could be 2021-04-03 or 2021-03-04"):
        parse_dates(["03/04/2021", "2021-12-25"], "date")
    with pytest.raises(InputError, match="13/04/2021 has the day first and 04/13/2021 the month"):
        parse_dates(["13/04/2021", "04/13/2021"], "date")
    assert parse_dates(["03/04/2021"], "date", ["x", "04/13/2021"]) == [Date(2021, 3, 4)]
    assert parse_dates(["04/04/2021"], "date") == [Date(2021, 4, 4)]


def test_a_partial_date_spans_its_days():
    assert (Date(2012, 2).earliest, Date(2012, 2).latest) == (date(2012, 2, 1), date(2012, 2, 29))
    assert Date(2012).latest == date(2012, 12, 31)


def test_bare_numbers_are_not_taken_for_dates():
    assert are_dates(["2012", "", "03/04/2021"])
    assert not any(map(are_dates, [["2012", "1331"], ["2012-03", "ICU"], [""]]))


def test_a_year_of_two_digits_that_could_be_first_is_refused():
    with pytest.raises(InputError, match="21-03-25 it could be first or last"):
        parse_dates(["21-03-25", "21-11-05"], "date")
    found = parse_dates(["25-03-21", "05-11-22"], "date")
    assert list(map(str, found)) == ["2021-03-25", "2022-11-05"]


def test_a_date_whose_year_has_blanks_is_no_date():
    cells = ["20XX-XX-XX", "201X", "XXXX-03-12", "2012-03-XX"]
    assert parse_dates(cells, "date") == [None, None, None, (2012, 3, 0)]
