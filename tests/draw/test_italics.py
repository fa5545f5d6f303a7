import pytest

from phylohac.draw.italics import Italics


def marked(label, italics=None):
    spans = (italics or Italics.learnt([label], [])).spans(label)
    return " ".join(f"*{span.text}*" if span.italic else span.text for span in spans)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Homo_sapiens", "*Homo sapiens*"),
        ("Pan", "*Pan*"),
        ("E. coli K-12", "*E. coli* K-12"),
        ("Gorilla gorilla diehli isolate 4", "*Gorilla gorilla diehli* isolate 4"),
        ("NC_012920_Homo_sapiens_mitochondrion", "NC_012920 *Homo sapiens* mitochondrion"),
        ("Geophagus_sp._1", "*Geophagus* sp._1"),
        ("Aus cf. bus voucher x7", "*Aus* cf. *bus* voucher x7"),
        ("Capsella bursa-pastoris", "*Capsella bursa-pastoris*"),
        (
            "Salmonella enterica subsp. enterica serovar Agona",
            "*Salmonella enterica* subsp. *enterica* serovar Agona",
        ),
        ("Aus bus sim_01", "*Aus bus* sim_01"),
        ("Aus_bus_cus_1", "*Aus bus cus* 1"),
        ("Species_A", "Species A"),
        ("sim_001", "sim_001"),
        ("MZ504301.1", "MZ504301.1"),
    ],
)
def test_only_the_latin_name_is_in_italics(label, expected):
    assert marked(label) == expected
    assert marked(label, Italics()) == label


def test_the_names_of_groups_are_in_italics_only_for_the_tips_genera():
    italics = Italics.learnt(["Pan_paniscus", "Homo"], ["Great apes", "Hominidae"])
    labels = ["Great apes", "Hominidae (n = 4)", "Pan (n = 2)"]
    assert [marked(label, italics) for label in labels] == [*labels[:2], "*Pan* (n = 2)"]


def test_tips_named_by_accession_leave_the_genera_to_the_metadata():
    italics = Italics.learnt(["MZ1.1"], ["Aus_bus", "Brazil"])
    assert [marked(label, italics) for label in ("Aus_bus", "Brazil")] == ["*Aus bus*", "Brazil"]
