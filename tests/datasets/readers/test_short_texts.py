import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from gainer_cli.config.compose import compose
from gainer_cli.datasets.dataset import TEST, TRAIN, VALIDATION
from gainer_cli.datasets.loading import load
from gainer_cli.datasets.readers.short_texts import remove_emoticons
from gainer_cli.datasets.splits import groups_of
from gainer_cli.errors import InputError, MissingDataError


def read(name, workspace):
    return load(compose([f"dataset={name}"], workspace).dataset, workspace)


def accuracy_from(token_pattern, data):
    x = CountVectorizer(token_pattern=token_pattern, binary=True).fit_transform(data.texts)
    train = data.published[0] == TRAIN
    model = LogisticRegression().fit(x[train], data.labels[train])
    return model.score(x[~train], data.labels[~train])


@pytest.mark.parametrize(
    ("name", "parts", "classes"),
    [
        ("twitter", [8000, 0, 2000], 2),
        ("mr", [7108, 0, 3554], 2),
        ("snippets", [7808, 0, 2484], 8),
        ("tagmynews", [20958, 0, 10323], 7),
        ("r8", [5485, 0, 2189], 8),
        ("trec", [5452, 0, 500], 6),
        ("trec-leaky", [5452, 0, 500], 6),
        ("sst2", [6920, 872, 1821], 2),
        ("nice45", [7020, 0, 3009], 45),
        ("banking77", [10003, 0, 3080], 77),
        ("clinc150", [15000, 3000, 4500], 150),
    ],
)
def test_real_data_has_its_published_size(real_workspace, name, parts, classes):
    data = read(name, real_workspace)
    assert [(data.published == part).sum() for part in (TRAIN, VALIDATION, TEST)] == parts
    assert len(data.texts) == sum(parts)
    assert np.unique(data.labels).tolist() == list(range(classes))


def test_real_classes_and_repeats_have_their_known_counts(real_workspace):
    assert np.bincount(read("mr", real_workspace).labels).tolist() == [5331, 5331]
    assert np.bincount(read("nice2", real_workspace).labels).tolist() == [8655, 1374]
    assert len(np.unique(groups_of(read("snippets", real_workspace)))) == 10174


def test_punctuation_gives_only_the_leaky_tweets_away(real_workspace):
    clean, leaky = read("twitter", real_workspace), read("twitter-leaky", real_workspace)
    of_emoticons, any_mark = r"[:;=()\[\]^\-]", r"[^\w\s]"
    assert accuracy_from(of_emoticons, leaky) > 0.98
    assert accuracy_from(of_emoticons, clean) < 0.54
    # Happy tweets do have more exclamation marks, and sad ones more apostrophes (can't, don't).
    assert accuracy_from(any_mark, clean) < 0.62


def test_the_first_word_gives_only_the_leaky_questions_away(real_workspace):
    assert accuracy_from(r"^\w+", read("trec-leaky", real_workspace)) > 0.9
    assert accuracy_from(r"^\w+", read("trec", real_workspace)) < 0.6


@pytest.mark.parametrize(
    ("tweet", "left"),
    [
        ("miss you :( :-((( >:(", "miss you"),
        ("great:) (: :D :-P ;)", "great"),
        ("at 11:30 (maybe) note:Don't", "at 11:30 maybe note:Don't"),
    ],
)
def test_emoticons_go_and_words_stay(tweet, left):
    assert remove_emoticons(tweet) == left


def write_nice(workspace, train):
    folder = workspace.data_dir / "nice"
    folder.mkdir(parents=True)
    (folder / "NICE_train.txt").write_bytes(train)
    (folder / "NICE_test.txt").write_bytes(b"9\tradios")


def test_files_that_the_user_supplies_are_read_from_the_data_folder(workspace):
    with pytest.raises(MissingDataError, match=r"NICE_train.txt is missing. Build it with https"):
        read("nice2-2022", workspace)
    write_nice(workspace, b"\xef\xbb\xbf34\tpipes\r\n\r\n35\tadvertising\tonline\r\n")
    data = read("nice2-2022", workspace)
    assert data.texts == ["pipes", "advertising\tonline", "radios"]
    assert [data.classes[label] for label in data.labels] == ["goods", "services", "goods"]
    assert data.published.tolist() == [[TRAIN, TRAIN, TEST]]


@pytest.mark.parametrize("content", [b"34,pipes\n", b"34\tcaf\xe9\n", b"goods\tpipes\n"])
def test_a_supplied_file_in_another_layout_gives_one_message(workspace, content):
    write_nice(workspace, content)
    with pytest.raises(InputError, match="not in the expected layout"):
        read("nice2-2022", workspace)
