from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from parcferme.engine.lanes import ALONE, LOCAL, Lanes


def test_a_host_with_a_long_queue_leaves_room_for_the_others():
    lanes = Lanes(local_width=2, host_width=4, all_hosts_width=4)
    for seq in range(100):
        lanes.add("slow.example", seq)
    assert len(list(iter(lanes.take, None))) == 2
    lanes.add("quick.example", 100)
    assert lanes.take() == ("quick.example", 100)


@given(st.lists(st.sampled_from([LOCAL, ALONE, "a", "b", "c", "d"]), max_size=60), st.randoms())
def test_every_input_is_taken_once_within_the_widths(names, random):
    lanes = Lanes(local_width=3, host_width=2, all_hosts_width=6)
    for seq, name in enumerate(names):
        lanes.add(name, seq)
    in_hand, finished = [], []
    while lanes.size:
        in_hand.extend(iter(lanes.take, None))
        assert Counter(lane for lane, _ in in_hand) <= Counter({LOCAL: 3, ALONE: 1, "a": 2, "b": 2, "c": 2, "d": 2})
        lane, seq = in_hand.pop(random.randrange(len(in_hand)))
        lanes.done(lane)
        finished.append(seq)
    assert sorted(finished) == list(range(len(names)))
