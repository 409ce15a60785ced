package sluice.messaging.contract;

import sluice.messaging.Endpoint;

/** A part of what every provider promises. */
interface Contract {
    Rig rig();

    default Endpoint a() {
        return rig().a;
    }

    default Endpoint b() {
        return rig().b;
    }
}
