package sluice.messaging.contract;

import sluice.messaging.Provider;

class ShmContractTest extends ProviderContract {
    @Override
    Provider provider() {
        return Provider.SHM;
    }
}
