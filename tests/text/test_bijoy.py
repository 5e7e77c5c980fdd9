import pytest

from bnqa.errors import BnqaError
from bnqa.text.bijoy import looks_like_bijoy, refuse_bijoy


@pytest.mark.parametrize(
    "text",
    [
        "Avgvi †mvbvi evsjv, Avwg †Zvgvq fvjevwm|",
        "Avwg evsjvq Mvb MvB",
        "evsjv‡`k",
        "evsjv‡`‡ki ivRavbx †Kv_vq?",
    ],
)
def test_bijoy_is_refused_by_name(text):
    with pytest.raises(BnqaError, match=r"notes\.txt, line 3.*Bijoy.*Convert"):
        refuse_bijoy(text, "notes.txt, line 3")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "আমার সোনার বাংলা",
        "Vivid waves wove vows",
        "Wer war wo? Wolfgang (†1791)",
        "Việt Nam và vùng ven",
        "https://youtu.be/AvgvIwZvq https://t.co/wKvZv https://t.co/Mvbv",
        "vm_name, vm_release, vm_vendor = vminfo",
        "An IPv4Network or IPv6Network object.",
    ],
)
def test_other_text_passes(text):
    assert not looks_like_bijoy(text)


def test_no_real_line_is_taken_for_bijoy(mirror):
    for name in ("mt/ntrex.en", "mt/ntrex.de", "mt/ntrex.bn", "wikipedia/wikiextractor-vietnamese.txt"):
        assert not list(filter(looks_like_bijoy, (mirror / name).read_text("utf-8").splitlines()))
