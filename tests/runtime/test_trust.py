import numpy as np
import pytest
from scipy.stats import binomtest, norm

from gainer_cli.runtime.errors import RequestError
from gainer_cli.runtime.trust import TrackRecord, wilson_bounds


@pytest.mark.parametrize(("right", "rows"), [(0, 5), (7, 10), (500, 500)])
def test_the_bounds_are_scipys(right, rows):
    expected = binomtest(right, rows).proportion_ci(0.95, "wilson")
    assert wilson_bounds(right, rows, norm.ppf(0.975)) == pytest.approx(expected, abs=1e-9)


def test_the_promise_holds_for_nine_records_of_ten():
    """Confidence is uniform and true, so the precision above t is (1 + t) / 2."""
    rng, kept = np.random.default_rng(0), []
    for _ in range(300):
        confidence = rng.random(2000)
        threshold = TrackRecord.of(confidence, rng.random(2000) < confidence).threshold_for(0.8)
        kept.append((1 + threshold) / 2)
    assert np.mean(np.array(kept) >= 0.8) > 0.9 and np.mean(kept) < 0.84


def test_equal_confidences_stand_or_fall_together():
    record = TrackRecord.of(np.full(1000, 0.9), np.arange(1000) < 800)
    assert record.threshold_for(0.7) == 0.9
    with pytest.raises(RequestError, match=r"at most 0\.773"):
        record.threshold_for(0.9)
