package sluice.controller;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import sluice.core.schedule.Forecast;
import sluice.core.schedule.View;

/**
 * Shares one forecast among the readers. That of a small cluster is made anew after every change. A large one is kept
 * for ten times as long as it took, and while its successor is made, so that polling cannot occupy a core.
 */
final class Forecasts {
    /** From so many nodes, or jobs, a forecast counts as large. */
    private static final int LARGE = 1_000;

    private static final int KEPT_FOR_COSTS = 10;

    private final Activity activity;
    private final InstantSource clock;
    private final ReentrantLock making = new ReentrantLock();
    private volatile @Nullable Made latest;

    private record Made(View view, Forecast forecast, boolean large, Instant at, Duration keptFor) {
        @SuppressWarnings("ReferenceEquality") // Both are immutable, and comparing them would visit every job.
        boolean serves(View other, Instant now) {
            if (large && !now.isBefore(at) && now.isBefore(at.plus(keptFor))) return true;
            return view.cluster() == other.cluster() && view.ranks() == other.ranks() && forecast.holdsAt(now);
        }
    }

    Forecasts(Activity activity, InstantSource clock) {
        this.activity = activity;
        this.clock = clock;
    }

    Forecast of(View view, Instant now) {
        Made known = latest;
        if (known != null && (known.serves(view, now) || (known.large() && making.isLocked()))) return known.forecast();
        making.lock();
        try {
            known = latest;
            if (known == null || !known.serves(view, now)) latest = known = make(view, now);
            return known.forecast();
        } finally {
            making.unlock();
        }
    }

    private Made make(View view, Instant now) {
        Instant began = clock.instant();
        Forecast forecast = view.forecast(now);
        int size = Math.max(
                forecast.size(),
                Math.max(view.cluster().nodes().size(), view.cluster().jobs().size()));
        Duration cost = Duration.between(began, clock.instant());
        activity.planned(forecast.size(), cost.toNanos() / 1_000);
        return new Made(view, forecast, size >= LARGE, now, cost.multipliedBy(1 + KEPT_FOR_COSTS));
    }
}
