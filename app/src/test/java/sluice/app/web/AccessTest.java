package sluice.app.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.app.Await;
import sluice.model.text.Text;
import sluice.model.user.User;

class AccessTest extends OnASite {
    private final Api stranger = Api.anonymous(site.url());

    @Test
    void aTokenNamesItsUserInEitherHeaderUntilItExpires() {
        String token = site.token(TestSite.BOB);
        Api slurm = stranger.with("X-SLURM-USER-TOKEN", token);
        assertEquals("bob", slurm.get("cluster").json().get("user").asString());
        assertEquals(
                "401 X-SLURM-USER-NAME",
                slurm.with("X-SLURM-USER-NAME", "root").get("cluster").fault());
        site.setClockAhead(Duration.ofHours(1));
        assertEquals("401 Authorization", stranger.bearing(token).get("cluster").fault());
    }

    @Test
    void aTokenThatWasAlteredOrWhoseUidIsNowAnothersIsRefused() {
        List<String> own = Text.split(site.token(TestSite.BOB), '.');
        List<String> roots = Text.split(site.token(TestSite.ROOT), '.');
        for (String token : List.of(
                "",
                "..",
                own.get(0) + "." + roots.get(1) + "." + own.get(2),
                own.get(0) + "." + roots.get(1) + ".",
                site.token(new User(TestSite.ADA.uid(), "predecessor", 100, "users")))) {
            assertEquals(
                    "401 Authorization", stranger.bearing(token).get("cluster").fault(), token);
        }
    }

    @Test
    void revokingEndsTokensLinksAndStreamsOfOneUserOrOfAll() throws IOException, InterruptedException {
        ada.submit("true", Map.of("hold", true));
        String link = loginPath(TestSite.ADA);
        try (InputStream following = ada.http()
                .send(ada.request("GET", "jobs/1/output?follow=true", null), HttpResponse.BodyHandlers.ofInputStream())
                .body()) {
            site.secrets().revoke(TestSite.ADA.uid());
            assertThrows(IOException.class, following::readAllBytes);
        }
        assertEquals(
                List.of(401, 401, 200, 200),
                List.of(stranger.get(link).status(), status(ada), status(bob), status(site.as(TestSite.ADA))));
        site.secrets().revokeAll();
        assertEquals(List.of(401, 200), List.of(status(bob), status(site.as(TestSite.BOB))));
    }

    @Test
    void aLinkWorksOnceAndSoon() {
        String link = loginPath(TestSite.ADA);
        String late = loginPath(TestSite.ADA);
        Api.Reply login = stranger.get(link);
        assertEquals("303 /", login.status() + " " + login.header("Location"));
        assertTrue(login.header("Set-Cookie").matches("sluice-" + port() + "=.*; HttpOnly; SameSite=Strict"));
        assertEquals(401, stranger.get(link).status());
        site.setClockAhead(Duration.ofMinutes(5));
        assertEquals(401, stranger.get(late).status());
    }

    @Test
    void aUsersOldestLinkGivesWayToTheSeventeenth() {
        List<String> links =
                Stream.generate(() -> loginPath(TestSite.ADA)).limit(17).toList();
        assertEquals(
                List.of(401, 303),
                List.of(
                        stranger.get(links.get(0)).status(),
                        stranger.get(links.get(1)).status()));
    }

    @Test
    void oneUserCannotTakeAllTheStreams() throws IOException {
        ada.submit("true", Map.of("hold", true));
        var sockets = new ArrayList<Socket>();
        try {
            for (int i = 0; i < 256; i++) {
                sockets.add(sent("GET /api/v1/jobs/1/output?follow=true", "localhost", ""));
                assertEquals(
                        "HTTP/1.1 200",
                        new String(sockets.getLast().getInputStream().readNBytes(12), ISO_8859_1));
            }
            assertEquals(
                    List.of(429, 200),
                    List.of(
                            ada.get("jobs/1/output").status(),
                            root.get("jobs/1/output").status()));
        } finally {
            for (Socket socket : sockets) socket.close();
        }
        Await.until("her share is free", () -> ada.get("jobs/1/output").status() == 200);
    }

    @Test
    void aCookieServesOnlyTheDashboardsOwnPages() {
        ada.submit("true", Map.of("hold", true));
        String cookie = Text.split(stranger.get(loginPath(TestSite.ADA)).header("Set-Cookie"), ';')
                .getFirst();
        Api browser = stranger.with("Cookie", cookie);
        assertEquals("ada", browser.get("cluster").json().get("user").asString());
        assertEquals(
                "403 Sec-Fetch-Site",
                browser.with("Sec-Fetch-Site", "same-site").get("jobs").fault());
        assertEquals("403 Origin", browser.post("jobs/1/cancel").fault());
        for (String origin : List.of("null", "http://127.0.0.1:1", "https://elsewhere.invalid"))
            assertEquals(
                    "403 Origin",
                    browser.with("Origin", origin).post("jobs/1/cancel").fault());
        assertEquals(401, status(stranger.bearing(cookie.substring(cookie.indexOf('=') + 1))));
        assertEquals(
                204, browser.with("Origin", site.url()).post("jobs/1/cancel").status());
    }

    @Test
    void aRequestToAnotherNameIsRefusedWhateverItAsksFor() throws IOException {
        for (String path : List.of("/", "/api/v1/cluster", "/api/v1/openapi.json", loginPath(TestSite.ADA)))
            assertRaw("403", "\"field\":\"Host\"", "GET " + path, "localhost.rebound.invalid:" + port(), "");
        assertRaw("200", "frame-ancestors 'none'", "GET /api/v1/cluster", "localhost:8080", "");
    }

    @Test
    void thePagesFilesAreOpenToAllAndNothingElseOfTheClassPathIs() {
        String styles = "/webjars/uplot/1.6.30/dist/uPlot.min.css";
        Api.Reply first = stranger.get(styles);
        assertTrue(
                first.text().contains(".uplot") && first.header("Content-Type").startsWith("text/css"), first.text());
        assertEquals(
                304,
                stranger.with("If-None-Match", first.header("ETag")).get(styles).status());
        for (String path :
                List.of("/webjars/", "/webjars/x/../uplot/1.6.30/dist/uPlot.min.css", "/sluice/web/Pages.class"))
            assertEquals(404, stranger.get(path).status(), path);
    }

    @Test
    void whatIsNotEvenAWellFormedRequestGetsAnErrorInJson() throws IOException {
        String post = "POST /api/v1/jobs";
        String json = "Content-Type: application/json\r\n";
        assertRaw("400", "\"error\"", "GET /api/v1/jobs/%zz", "localhost", "");
        assertRaw("400", "\"field\":\"name\"", "GET /api/v1/jobs?name=%zz", "localhost", "");
        assertRaw("431", "\"error\"", "GET /api/v1/jobs", "localhost", "Long: " + "x".repeat(33_000) + "\r\n");
        assertRaw("413", "\"field\":\"body\"", post, "localhost", json + "Content-Length: 16777217\r\n");
        assertRaw("400", "\"error\"", post, "localhost", json + "Transfer-Encoding: chunked\r\n\r\nzz\r\n");
        assertRaw("400", "\"field\":\"body\"", post, "localhost", json + "Content-Length: 9\r\n");
        assertRaw("200", "\"jobs\"", "GET /api/v1/jobs?limit=1", "localhost", "Content-Type: a/b; charset=none\r\n");
        assertRaw("405", "\"error\"", "BREW /api/v1/jobs", "localhost", "");
    }

    /** Java's own client would send none of these. */
    private void assertRaw(String status, String part, String line, String host, String more) throws IOException {
        try (Socket socket = sent(line, host, more)) {
            socket.shutdownOutput();
            String reply = new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
            assertTrue(reply.startsWith("HTTP/1.1 " + status) && reply.contains(part), line + "\n" + reply);
        }
    }

    private Socket sent(String line, String host, String more) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port());
        String token = "Authorization: Bearer " + site.token(TestSite.ADA) + "\r\n";
        socket.getOutputStream()
                .write((line + " HTTP/1.1\r\nHost: " + host + "\r\n" + token + more + "\r\n").getBytes(ISO_8859_1));
        return socket;
    }

    private String loginPath(User user) {
        return site.loginLink(user).substring(site.url().length());
    }

    private int port() {
        return URI.create(site.url()).getPort();
    }

    private static int status(Api caller) {
        return caller.get("cluster").status();
    }
}
