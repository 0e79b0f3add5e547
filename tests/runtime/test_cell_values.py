"""Mail, numbers, dates and lists as people and programs write them."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gainer_cli.runtime.dates import date_in
from gainer_cli.runtime.lists import list_in
from gainer_cli.runtime.messages import new_message
from gainer_cli.runtime.numbers import number_in
from gainer_cli.runtime.rows import Rows, as_text

NEW = "I was charged twice"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "mail",
    [
        f"{NEW}\n\nOn Monday, Shop <a@example.com> wrote:\n> Your parcel\n>> left",
        f"On Monday, Shop wrote:\n> Your parcel\n\n{NEW}",
        f"{NEW}\nOn Mon, 3 Jun 2024 at 10:02, Shop <\na@example.com> wrote:\n\n> Your parcel",
        f"{NEW}\n\nOn 3 June 2024 at 10:02, Shop wrote:\nYour parcel",
        f"{NEW}\n\nAm 03.06.2024 um 10:02 schrieb Shop:\n> Ihr Paket",
        f"{NEW}\n\n-----Original Message-----\nFrom: Shop\nYour parcel",
        f"{NEW}\n________\nFrom: Shop\nSent: Monday\nTo: Ann\nSubject: Parcel\n\nYour parcel",
        f"<!DOCTYPE html><html><head><style>p > a {{x:1}}</style></head><body><p>{NEW}</p></body>",
        '<div style="display: none"><div>a</div>b</div>\n<p>I&nbsp;was <b>charged</b> twice</p>',
        f"<div>{NEW}</div><div>On Monday, Shop wrote:</div><blockquote><p>Parcel</p></blockquote>",
        f"<HTML><![if mso]><!-- <p>no</p> --><![odd]><script>a<b</script>{NEW}",
        f"{NEW}\n\n> On 3 Jun 2024, at 10:00, Ann <a@example.com> wrote:\n> \n> Your parcel",
        f"{NEW}\n##- Please type your reply above this line -##\nYour parcel",
        f"{NEW}<div>On Monday, Shop wrote:</div><blockquote>Parcel</blockquote>",
        f"<p>{NEW}&#{'9' * 20}</p>",
    ],
)
def test_a_mail_gives_its_new_message(mail, end):
    assert new_message(mail.replace("\n", end)) == NEW


@pytest.mark.parametrize(
    "text",
    [
        "if a < b and c > d, then I <3 it",
        "How do I centre a <div>? <div>x</div> stays left",
        "<div> is not centred",
        "<head> is missing on the page",
        "<b>Note</b>: if x<y then List<String> is empty <b>help</b>",
        "It fails\nnpm i @angular/core gives:\n> ERR",
        "A bug\nI wrote:\n>>> sum([1, 'a'])",
        "Hi,\nOn Monday at 10:30 your app wrote:\nDisk full",
        "New message\nFrom: a@example.com\nDate: 3 May 2024\nMessage: a refund",
        "FYI\nFrom: Ann\nSent: Monday\nTo: Bob\nSubject: FW: refund\n\nA refund",
        "Why is <br> not <br/>?",
        "It fails:\n>>> 1 / 0\n> quoted from the manual\nstd::vector<int> v;",
        "On Monday, my boss wrote:\nplease pay",
        "From: Paris\nDate: Monday\nI want a ticket",
        "Subject: hi\nFrom: a@example.com\nDate: Monday\n\nthe body",
        "See below\n--- Forwarded message ---\nFrom: a@example.com\nDate: Monday\nthe body",
        "On Monday, Shop wrote:\n> nothing but the quotation",
    ],
)
def test_other_texts_are_left_alone(text):
    assert new_message(text) == text


def test_a_thread_in_one_column_leaves_the_next_column():
    rows = Rows.of([[f"{NEW}\n-----Original Message-----\nparcel"], ["Invoice"]])
    assert list(rows[:1].new_messages()) == [f"{NEW}\nInvoice"]


@given(st.integers(-(10**9), 10**9), st.integers(0, 3), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_formatted_number_comes_back_under_its_columns_mark(whole, decimals, marks):
    number = whole / 10**decimals
    cell = f"{number:,.{decimals}f}".translate(str.maketrans(",.", marks))
    assert number_in(f"{cell} EUR", marks[1]) == number_in(f"US${cell}", marks[1]) == number


def test_a_typed_number_is_never_thousands():
    assert (number_in(as_text(2.125), ","), number_in("2.125", ",")) == (2.125, 2125)


@given(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)))
@pytest.mark.parametrize(
    ("spelling", "order"),
    [
        *[("%Y-%m-%dT%H:%M:%S.%fZ", ""), ("%Y/%m/%d %H:%M+02:00", ""), ("%d.%m.%Y %H:%M", "")],
        *[("%d/%m/%Y %H:%M", "day-first"), ("%m/%d/%y %I:%M:%S %p", "month-first")],
        *[
            ("%d/%b/%y %I:%M %p", ""),
            ("%a %b %d %H:%M:%S +0000 %Y", ""),
            ("%a, %d %b %Y %H:%M:%S +0100", ""),
            ("%B %d, %Y at %H:%M", ""),
        ],
    ],
)
def test_a_formatted_date_comes_back(spelling, order, moment):
    assert date_in(moment.strftime(spelling), order) == moment.replace(second=0, microsecond=0)


@pytest.mark.parametrize(
    "cell", ["01/02/2024", "2024-13-01", "1.2.3", "3.4.11", "24-06-03", "order 12, 2024", "12"]
)
def test_what_is_no_single_date(cell):
    assert date_in(cell, "") is None


@pytest.mark.parametrize(
    "cell",
    ['["a", "b c"]', "['a' 'b c']", "('a', 'b c')", "{'b c', 'a'}", '{a,"b c"}', 'c("a", "b c")'],
)
def test_a_list_in_any_spelling(cell):
    assert list_in(cell) == ["a", "b c"]
