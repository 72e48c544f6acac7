import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harness.training.packing import FILLER, fill_rows, pack
from harness.training.tokens import TokenizedPairs


def numbered(lengths):
    tokens = np.arange(10, 10 + sum(lengths), dtype=np.int32)
    return TokenizedPairs(tokens, (tokens % 2).astype(np.int8), np.array(lengths), pad_id=1)


@given(st.lists(st.integers(1, 256), min_size=1, max_size=70), st.randoms())
def test_every_pair_lies_whole_in_one_row(lengths, random):
    data = numbered(lengths)
    members = np.array(random.sample(range(len(lengths)), random.randint(1, len(lengths))))
    batch = pack(data, members)
    width = batch.token_ids.shape[1]
    for place, member in enumerate(members):
        row, column = divmod(int(batch.first_slots[place]), width)
        slots = (row, slice(column, column + lengths[member]))
        tokens = data.token_ids[data.starts[member] :][: lengths[member]]
        assert batch.token_ids[slots].tolist() == tokens.tolist()
        assert batch.segment_ids[slots].tolist() == (tokens % 2).tolist()
        assert batch.positions[slots].tolist() == list(range(lengths[member]))
        assert set(batch.owners[slots].tolist()) == {place}
    assert (batch.owners != FILLER).sum() == data.lengths[members].sum()
    assert set(batch.token_ids[batch.owners == FILLER].tolist()) <= {1}


def test_rows_are_filled_exactly_where_first_fit_would_leave_gaps():
    lengths = [5, 4, 4, 3, 2, 2]
    assert [sum(lengths[pair] for pair in row) for row in fill_rows(lengths, 10)] == [10, 10]


def test_batches_of_headline_length_have_almost_no_filler():
    data = numbered(np.random.default_rng(0).normal(37, 8, 640).clip(12, 81).astype(int).tolist())
    slots = sum(pack(data, members).token_ids.numel() for members in np.arange(640).reshape(-1, 32))
    assert slots / data.lengths.sum() < 1.03
