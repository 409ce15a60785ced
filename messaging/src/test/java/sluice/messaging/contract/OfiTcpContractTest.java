package sluice.messaging.contract;

import org.junit.jupiter.api.BeforeAll;
import sluice.messaging.Options;
import sluice.messaging.Provider;
import sluice.messaging.ofi.Installed;

class OfiTcpContractTest extends ProviderContract {
    @BeforeAll
    static void needsLibfabric() {
        Installed.assumeLibfabric();
    }

    @Override
    Provider provider() {
        return Provider.OFI;
    }

    @Override
    Options options() {
        return super.options().ofiProvider("tcp");
    }
}
