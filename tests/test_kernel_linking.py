import numba
import numpy as np
import pytest

from core.kernels import kernel


def test_a_kernels_own_copy_of_a_callee_serves_no_other_code(tmp_path, monkeypatch):
    """That copy has lost its unused argument, so a caller that found it would crash."""
    monkeypatch.setenv("NEATBENCH_CACHE", str(tmp_path))

    def too_long_to_inline(unused, values, rounds):
        total = 0.0
        for _ in range(rounds):
            for value in values:
                total += np.sin(value) + np.cos(total) + np.tan(value) + np.exp(-value)
                total += np.log(value) + value**2.5 + np.tanh(total) + np.arctan(total)
                total += np.sqrt(value) + np.sinh(value)
        return total

    too_long_to_inline.__module__ = "core.example"
    callee = kernel(too_long_to_inline)

    def twice(unused, values, rounds):
        return callee(unused, values, rounds) + callee(unused, values[1:], rounds + 1)

    given = np.zeros(9), np.array([0.1, 0.2, 0.3]), 2
    expected = pytest.approx(twice(*given))
    assert kernel(twice)(*given) == expected
    assert numba.njit(twice)(*given) == expected
