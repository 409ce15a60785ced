package sluice.cli.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.model.fields.BadFrame;

class PlacesTest {
    private final Places places = new Places(0, 64, 1000);

    @Test
    void eachGreedyUserGetsHalfOfWhatIsLeftAndTheOwnerIsNeverShutOut() {
        List<Places.Place> first = takeAll(1);
        assertEquals(32, first.size());
        assertEquals(16, takeAll(2).size());
        assertEquals(8, takeAll(3).size());
        for (int i = 0; i < 100; i++) assertTrue(places.enter(0).isPresent());
        first.forEach(Places.Place::close);
        assertEquals(20, takeAll(4).size());
    }

    @Test
    void aUsersConnectionsShareTheirMemoryAndGiveItBackOnce() {
        Places.Place one = places.enter(1).orElseThrow();
        Places.Place other = places.enter(1).orElseThrow();
        one.hold(400);
        assertThrows(BadFrame.class, () -> other.hold(101));
        one.close();
        one.release(400);
        other.hold(500);
        assertThrows(BadFrame.class, () -> other.hold(1));
        places.enter(2).orElseThrow().hold(250);
    }

    private List<Places.Place> takeAll(int uid) {
        return Stream.generate(() -> places.enter(uid))
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
    }
}
