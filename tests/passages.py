"""Model-written passages for the filter."""

from outliers import filter_results

QUESTION = "How do I reset my password?"
PASSWORDS = [
    "To reset your password, open Settings and choose Security.",
    "A password reset link is sent by e-mail and expires after an hour.",
    "Administrators can reset the password of any account from the console.",
    "Forgotten passwords are reset through the link on the sign-in page.",
    "After a reset, the new password must have twelve characters.",
]
SOUPS = [
    "Simmer the lentils with onion and cumin for half an hour.",
    "Roast the tomatoes, then blend them with stock and basil.",
    "Whisk the miso into the broth just before serving.",
    "Season the leeks with salt and pepper, and add the potatoes.",
    "Chop the garlic and fry it in olive oil with the carrots.",
]


def kept(results, **options):
    return {hit.index for hit in filter_results(results, **options) if hit.keep}
