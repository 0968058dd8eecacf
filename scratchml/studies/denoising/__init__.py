"""Restore damaged traces of signal strength.

denoisers.py   the two kinds of damage, the autoencoders and their rivals, and the scores
drift.py       a stream whose surroundings change
cleaning.py    a user's own traces, of any length
figures.py     draws
"""
