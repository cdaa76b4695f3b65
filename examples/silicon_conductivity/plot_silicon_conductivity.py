"""Plots the running Green-Kubo integral of flux.txt."""

import numpy as np

from example_files import new_figure, read_table, save_figure

TIMESTEP = 0.002  # ps
BOLTZMANN = 8.617333e-5  # eV/K
TO_SI = 1602.177  # from eV/(ps A K) to W/(m K)
LONGEST_LAG = 100  # ps
# At 1,000 K: Schelling, Phillpot and Keblinski, Phys. Rev. B 65, 144306 (2002).
PUBLISHED, PUBLISHED_ERROR = 62, 16


def main() -> None:
    flux = read_table("flux.txt")
    temperature = read_table("temperature.txt")["temperature"].mean()
    interval = (flux["step"][1] - flux["step"][0]) * TIMESTEP
    count = len(flux["step"])
    lags = min(int(LONGEST_LAG / interval), count // 2)
    spectra = np.fft.rfft([flux[axis] for axis in "xyz"], 2 * count)
    correlations = np.fft.irfft(abs(spectra) ** 2)[:, :lags] / (count - np.arange(lags))
    ends = (correlations + correlations[:, :1]) / 2
    integrals = (np.cumsum(correlations, axis=1) - ends) * interval
    running = integrals * TO_SI / (BOLTZMANN * temperature**2 * flux["volume"][0])
    last = running[:, lags // 2:].mean(axis=1)
    error = last.std(ddof=1) / np.sqrt(3)
    print(f"At {temperature:.0f} K: {last.mean():.0f} +- {error:.0f} W/(m K)")

    figure = new_figure(7, 4.5)
    axes = figure.subplots()
    time = np.arange(lags) * interval
    axes.axhspan(PUBLISHED - PUBLISHED_ERROR, PUBLISHED + PUBLISHED_ERROR, color="0.88",
                 label="Schelling et al. (2002), at 1,000 K")
    axes.plot(time, running.T, color="C0", alpha=0.3, linewidth=0.8)
    axes.plot(time, running.mean(axis=0), color="C0",
              label=f"mean of x, y and z, at {temperature:.0f} K")
    axes.set(xlabel="correlation time (ps)", ylabel="thermal conductivity (W/m K)")
    axes.legend()
    save_figure(figure, "silicon_conductivity.png")


if __name__ == "__main__":
    main()
