from outliers import Dictionary, Profile
from outliers.jobs.accepting.reading import read_accepted
from outliers.text.words.sketches import sketch_of


def test_the_examples_open(manual):
    manual.run("docs/formats.md")
    assert "baked" in Dictionary.load("baking.txt")
    assert Profile.load("profile.json").runs == (3,)
    link = sketch_of("our printer inkwell.example")
    assert read_accepted("accepted.json").covers("/about", None, "links", link)
