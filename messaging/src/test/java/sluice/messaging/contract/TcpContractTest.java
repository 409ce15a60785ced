package sluice.messaging.contract;

import sluice.messaging.Provider;

class TcpContractTest extends ProviderContract {
    @Override
    Provider provider() {
        return Provider.TCP;
    }
}
