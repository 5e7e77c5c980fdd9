"""Parameters for collecting and curating passages."""

from typing import Self

from pydantic import Field, model_validator

from bnqa.params.base import Name, Section


class PassageSource(Section):
    path: str
    """A MediaWiki dump, WikiExtractor output, a folder or archive of text, a table, or a benchmark."""
    credit: str = ""
    """For the dataset card: who made it."""
    licence: str = ""
    """For passages that state none, as are the next two."""
    topic: str = ""
    url: str = ""
    """{title} stands for a passage's title."""


class Wiki(Section):
    api: str = Field(pattern=r"^https?://[^\s?]+$")
    """The address of its api.php."""
    enabled: bool = False
    """No request is made until this is true, and BNQA_CONTACT holds your email address or user page."""
    categories: list[str] = []
    """With no categories and no titles, every article is collected."""
    depth: int = Field(1, ge=0)
    """How many levels of subcategories to follow."""
    titles: list[str] = []
    max_articles: int | None = Field(None, ge=1)
    licence: str = ""
    """Empty takes the one that the wiki states."""


class Collect(Section):
    passages: dict[Name, PassageSource] = {}
    """Files and folders, as KEY: {path, credit, licence, topic, url}."""
    wikis: dict[Name, Wiki] = {}
    """MediaWiki sites, as KEY: {api, enabled, categories, depth, titles, max_articles, licence}."""

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if shared := sorted(self.passages.keys() & self.wikis.keys()):
            raise ValueError(f"`{shared[0]}` is a key of both passages and wikis. Rename one")
        return self


class Curate(Section):
    words: int = Field(175, ge=10)
    """Articles are cut at sentence ends into even passages of about this many words."""
    min_words: int = Field(40, ge=1)
    max_words: int = Field(250, ge=10)
    near_duplicate: float = Field(0.7, ge=0.6, le=1)
    """A passage is dropped if it shares this much of its three-word runs (Jaccard) with an earlier one."""

    @model_validator(mode="after")
    def _lengths_rise(self) -> Self:
        if not self.min_words <= self.words <= self.max_words:
            raise ValueError("words must lie between min_words and max_words")
        return self
