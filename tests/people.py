"""Short ways to one person's predictions and lists."""

import numpy as np

from recboot_gui.interview.listing import Lister
from recboot_gui.interview.predictor import EVERY_ITEM


def scores(predictor, evidence, distinctiveness=0):
    return predictor.predict(evidence.batch).scores(EVERY_ITEM, distinctiveness)[0]


def predicted(predictor, evidence):
    return predictor.predict(evidence.batch).ratings(EVERY_ITEM)[0]


def lister_of(conversation, distinctiveness=None, variety=None):
    interviewer = conversation.interviewer
    style = interviewer.styled(distinctiveness, variety)
    return Lister(interviewer, conversation.evidence.batch, style)


def covariance(moments, items):
    """The latent method's G + ridge over some items' indicators, written out in full."""
    loadings = moments.loadings[items].reshape(2 * len(items), -1).astype(float)
    full = loadings @ loadings.T
    for place, item in enumerate(items):
        own = slice(2 * place, 2 * place + 2)
        full[own, own] = moments.own[item] + moments.ridge * np.eye(2)
    return full
