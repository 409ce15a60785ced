package sluice.app.web;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.app.daemon.Station;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.machine.Machine;
import sluice.app.machine.SystemUsers;
import sluice.cli.dashboard.WebControl;
import sluice.cli.sbatch.OrderReader;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;
import sluice.model.user.User;
import sluice.node.user.FileReaders;
import sluice.web.Backend;
import sluice.web.access.Tokens;
import sluice.wire.trust.WebCertificate;

/**
 * Turns a daemon's web server on and off, and remembers that in the home. While it is off, none of its libraries is
 * loaded. A change that fails leaves it as it was.
 */
public final class WebService implements WebControl, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(WebService.class.getName());

    private final Home home;
    private final Build build;
    private final Station station;
    private final Path folder;
    private @Nullable SecretFiles secrets;
    private volatile @Nullable Serving serving;
    private volatile String trouble = "";

    public WebService(Home home, Build build, Station station) {
        this.home = home;
        this.build = build;
        this.station = station;
        folder = home.web();
    }

    /** Brings back a server that was on. The cluster runs even if that fails. */
    public synchronized void resume(Consumer<String> warn) {
        try {
            Optional<WebSetting> setting = WebSetting.of(folder).filter(WebSetting::on);
            if (setting.isPresent()) start(setting.get(), null);
        } catch (IOException | RuntimeException failure) {
            trouble = failure instanceof Refused
                    ? String.valueOf(failure.getMessage())
                    : "The web server cannot start: " + failure;
            warn.accept(trouble);
        }
    }

    /** Its address, or why it is not on as it should be; else empty. It never waits. */
    public String state() {
        Serving now = serving;
        return now == null ? trouble : now.address().url();
    }

    @Override
    public synchronized Address turnOn(Caller by, @Nullable Wish wish) {
        Serving now = serving;
        if (wish == null && now != null) return now.address();
        try {
            WebSetting last = WebSetting.of(folder).orElse(WebSetting.FIRST);
            if (wish != null) requireAdministrator(by, "change how the web server listens");
            else if (!last.on()) requireAdministrator(by, "turn the web server on again, since one has turned it off");
            Serving started = wish == null ? startAnywhere(last.turned(true)) : change(last, wish);
            started.setting().rememberIn(folder);
            return started.address();
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    @Override
    public synchronized void turnOff(Caller by) {
        try {
            requireAdministrator(by, "turn the web server off");
            WebSetting.of(folder).orElse(WebSetting.FIRST).turned(false).rememberIn(folder);
        } catch (IOException failure) {
            throw unusable(failure);
        }
        trouble = "";
        close();
    }

    @Override
    public String loginLink(User user, Duration lifetime) {
        Serving now = serving;
        if (now == null) throw new Refused(Code.DISABLED, "The web server has just been turned off.", "");
        return now.address().url() + now.server().loginPath(user, lifetime);
    }

    @Override
    public Token token(User user, Duration lifetime) {
        try {
            Tokens.Issued token = tokens().issue(user, lifetime);
            return new Token(token.text(), token.expires());
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    @Override
    public void revoke(User user) {
        try {
            secrets().revoke(user.uid());
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    @Override
    public void revokeAll(Caller by) {
        try {
            requireAdministrator(by, "end other users' tokens");
            secrets().revokeAll();
        } catch (IOException failure) {
            throw unusable(failure);
        }
    }

    @Override
    public synchronized void close() {
        Serving now = serving;
        serving = null;
        if (now != null) now.server().close();
    }

    private Serving change(WebSetting last, Wish wish) throws IOException {
        WebCertificate given =
                wish.keyAndCertificates() == null ? null : WebCertificate.parse(wish.keyAndCertificates());
        WebSetting wished = last.changed(wish.address(), given != null);
        Serving before = serving;
        close();
        try {
            Serving started = start(wished, given);
            if (given != null) given.write(Serving.siteCertificate(folder));
            return started;
        } catch (Refused refused) {
            close();
            if (before != null) start(before.setting(), null);
            throw refused;
        }
    }

    private Serving startAnywhere(WebSetting setting) throws IOException {
        try {
            return start(setting, null);
        } catch (Refused taken) {
            if (!setting.anyPort()) throw taken;
            return start(setting.at(0), null);
        }
    }

    private Serving start(WebSetting setting, @Nullable WebCertificate given) throws IOException {
        var users = new SystemUsers();
        String host = Machine.here().shortName();
        var backend = new Backend(
                host,
                (user, requestId) -> station.seenBy(user, requestId, () -> false),
                users,
                users::home,
                new OrderReader(host),
                new FileReaders(users, build.supervisor()),
                tokens(),
                InstantSource.system());
        Serving started = Serving.start(backend, setting, folder, given);
        serving = started;
        LOG.log(Level.INFO, "The web server is on " + started.address().url());
        return started;
    }

    private Tokens tokens() throws IOException {
        return new Tokens(secrets(), InstantSource.system());
    }

    private synchronized SecretFiles secrets() throws IOException {
        if (secrets == null) secrets = new SecretFiles(folder);
        return secrets;
    }

    /** The root of a login node decides about its ports, even if the cluster gives it no rights. */
    private void requireAdministrator(Caller by, String what) throws IOException {
        if (by.administrator() || by.user().uid() == home.ownerUid()) return;
        throw new Refused(Code.ACCESS_DENIED, "Only an administrator may " + what + ".", "");
    }

    private Refused unusable(IOException failure) {
        return new Refused(Code.STORE_FAILED, "Cannot use " + folder + ": " + failure + ".", "");
    }
}
