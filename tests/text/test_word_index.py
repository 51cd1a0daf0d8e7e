import os
import pickle
import random
import subprocess
import sys

import pytest

from outliers.text.words.word_index import WordIndex


@pytest.mark.parametrize("size", [0, 1, 500])
def test_it_answers_as_a_dict_does(size):
    draw = random.Random(size)
    words = ["", *{"".join(draw.choices("abcé語 ", k=draw.randint(1, 6))) for _ in range(2000)}]
    known = draw.sample(words, size)
    places = {word: place for place, word in enumerate(known)}
    asked = ["", *draw.choices(words, k=3000)]
    assert WordIndex(known).places(asked).tolist() == [places.get(word, -1) for word in asked]


def test_it_works_in_a_process_that_hashes_differently():
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).places(['b', 'c', 'a']))"
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=pickle.dumps(WordIndex(["a", "b"])),
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        capture_output=True,
        check=True,
    )
    assert done.stdout.strip() == b"[ 1 -1  0]"
