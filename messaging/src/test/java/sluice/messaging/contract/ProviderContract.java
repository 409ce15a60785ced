package sluice.messaging.contract;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import sluice.messaging.Options;
import sluice.messaging.Provider;

/** All that every provider promises. Each has one subclass. */
abstract class ProviderContract
        implements TransferContract,
                MatchingContract,
                UnexpectedContract,
                CompletionContract,
                CancelContract,
                LossContract,
                HistoryContract,
                MessengerContract,
                ProcessContract {
    private Rig rig;

    abstract Provider provider();

    Options options() {
        return Options.defaults().provider(provider());
    }

    @Override
    public Rig rig() {
        return rig;
    }

    @BeforeEach
    void openRig() {
        rig = new Rig(options());
    }

    @AfterEach
    void closeRig() {
        if (rig != null) rig.close();
    }
}
