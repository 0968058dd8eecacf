"""The solvers and building blocks under the algorithms: arrays in, arrays out."""
