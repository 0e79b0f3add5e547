from gainer_cli.datasets.wikitext import paragraphs

LEAD, BODY = "lead " * 30, "body " * 30


def test_headings_and_markup_are_dropped(tmp_path):
    path = tmp_path / "wiki.txt"
    article = f" = Title = \n \n {LEAD}\n a well @-@ known 1 @,@ 000 \n = = Part = = \n {BODY}\n"
    path.write_text(2 * article)
    assert list(paragraphs([path])) == 2 * [LEAD.strip(), "a well-known 1,000", BODY.strip()]
    assert list(paragraphs([path], lead_sections=True)) == 2 * [LEAD.strip()]
