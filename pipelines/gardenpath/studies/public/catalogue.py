"""The public studies, by name."""

from gardenpath.studies.public import (
    amouyal2025,
    ewt_propbank,
    fang2021,
    irwin2023,
    natural_stories,
    sap,
    sturt_grodner,
    syntaxgym,
)

PUBLIC_STUDIES = {
    "irwin2023": irwin2023.STUDY,
    "ewt_propbank": ewt_propbank.STUDY,
    "sturt1999": sturt_grodner.STURT,
    "grodner2003": sturt_grodner.GRODNER,
    "fang2021": fang2021.STUDY,
    "sap": sap.STUDY,
    "natural_stories": natural_stories.STUDY,
    "amouyal2025": amouyal2025.STUDY,
    "syntaxgym": syntaxgym.STUDY,
}
