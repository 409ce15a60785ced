package sluice.messaging.contract;

import sluice.messaging.Options;

class OfiShmContractTest extends OfiTcpContractTest {
    @Override
    Options options() {
        return super.options().ofiProvider("shm");
    }
}
