"""The drawings that more than one chapter needs. Each returns a figure and shows nothing."""
