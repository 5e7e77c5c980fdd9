"""A few model-written pairs, good and bad, that int8 encoders are fitted to and tried on."""
# ruff: noqa: E501

_GOOD = (
    ("The ferry left before dawn, although the river was still rising.", "নদীর পানি তখনও বাড়ছিল, তবু ভোরের আগেই ফেরি ছেড়ে গেল।"),
    ("Who taught her to mend nets?", "তাকে জাল মেরামত করতে কে শিখিয়েছিল?"),
    ("about 40 kilometres", "প্রায় ৪০ কিলোমিটার"),
    ("In 1987 the council voted to close the school, and 312 pupils were moved to the next town.", "১৯৮৭ সালে পরিষদ স্কুলটি বন্ধ করার পক্ষে ভোট দেয় এবং ৩১২ জন ছাত্রকে পাশের শহরে পাঠানো হয়।"),
    ('"I have never seen such a storm," said Mr Olsen.', "জনাব ওলসেন বললেন, “এমন ঝড় আমি কখনও দেখিনি।”"),
    ("Why?", "কেন?"),
    ("The medicine lowers blood pressure but can cause headaches.", "ওষুধটি রক্তচাপ কমায়, তবে মাথাব্যথা হতে পারে।"),
    ("Their second album sold poorly, and the band split up a year later.", "Ihr zweites Album verkaufte sich schlecht, und ein Jahr später löste sich die Band auf."),
    ("Did he win any other prizes?", "Hat er noch andere Preise gewonnen?"),
    ("Farmers expect a good harvest this winter.", "किसानों को इस सर्दी में अच्छी फ़सल की उम्मीद है।"),
    ("The bank will stay closed on Monday because of the election.", "चुनाव के कारण सोमवार को बैंक बंद रहेगा।"),
    ("The children are playing in the garden.", "குழந்தைகள் தோட்டத்தில் விளையாடுகிறார்கள்."),
)  # fmt: skip


def probe_pairs() -> list[tuple[str, str]]:
    return list(_GOOD)


def faulty_pairs() -> list[tuple[str, str]]:
    """Each source with half of its translation, with another's, and with itself."""
    others = [translation for _, translation in (*_GOOD[1:], _GOOD[0])]
    return [
        (source, fault)
        for (source, translation), other in zip(_GOOD, others, strict=True)
        for fault in (translation[: len(translation) // 2], other, source)
    ]
