package sluice.model.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import sluice.model.array.ArraySpec;
import sluice.model.gres.Licence;
import sluice.model.size.Memory.Scope;
import sluice.model.step.Mpi;
import sluice.model.text.Text;
import sluice.model.time.Durations;

/** The keys of slurm.conf that concern the whole cluster, with those that older and newer releases have. */
final class ClusterKeys {
    private static final int MAX_FIRST_JOB_ID = 67_108_863;

    private static final KeyTable<Liveness> LIVENESS = new KeyTable<Liveness>("")
            .honour("SlurmdTimeout", (l, v) -> l.withTimeout(Values.seconds(v)))
            .honour(
                    "ReturnToService",
                    (l, v) -> l.withReturnToService(
                            List.of(Liveness.Return.values()).get(Values.number(v, 0, 2))));

    static final KeyTable<ClusterConfig> TABLE = new KeyTable<ClusterConfig>("a key of slurm.conf")
            .honour("ClusterName", ClusterKeys::named)
            .honour("DefMemPerCPU", (c, v) -> c.withDefaultMemory(Values.memory(c.defaultMemory(), Scope.CPU, v)))
            .honour("DefMemPerGPU", (c, v) -> c.withDefaultMemory(Values.memory(c.defaultMemory(), Scope.GPU, v)))
            .honour("DefMemPerNode", (c, v) -> c.withDefaultMemory(Values.memory(c.defaultMemory(), Scope.NODE, v)))
            .honour(
                    "EnforcePartLimits",
                    (c, v) -> c.withEnforcePartitionLimits(v.matches("(?i)all|any") || Values.yes(v)))
            .honour("FirstJobId", (c, v) -> c.withFirstJobId(Values.number(v, 1, MAX_FIRST_JOB_ID)))
            .honour("GresTypes", (c, v) -> c.withGresTypes(new LinkedHashSet<>(Text.split(v, ','))))
            .honour("JobAcctGatherFrequency", ClusterKeys::sampling)
            .honour("JobRequeue", (c, v) -> c.withRequeueByDefault(Values.yes(v)))
            .honour("KillWait", (c, v) -> c.withKillWait(Values.seconds(v)))
            .honour("Licenses", (c, v) -> c.withLicences(Licence.parseList(v)))
            .honour("MailProg", (c, v) -> c.withMailProgram(v.isEmpty() ? null : v))
            .honour("MaxArraySize", (c, v) -> c.withMaxArraySize(Values.number(v, 0, ArraySpec.MAX_INDEX + 1)))
            .honour("MaxMemPerCPU", (c, v) -> c.withMaxMemory(Values.memory(c.maxMemory(), Scope.CPU, v)))
            .honour("MaxMemPerNode", (c, v) -> c.withMaxMemory(Values.memory(c.maxMemory(), Scope.NODE, v)))
            .honour("MinJobAge", (c, v) -> c.withMinJobAge(Values.seconds(v)))
            .honour("MpiDefault", ClusterKeys::mpi)
            .honour("OverTimeLimit", (c, v) -> c.withOverTimeLimit(Durations.parse(v)))
            .honour("EventBackend", (c, v) -> c.withNetwork(network(v)))
            .part(LIVENESS, ClusterConfig::liveness, ClusterConfig::withLiveness)
            .part(SchedulerKeys.TABLE, c -> c, (_, c) -> c)
            .part(HookKeys.TABLE, ClusterConfig::hooks, ClusterConfig::withHooks)
            .part(ConfinementKeys.TABLE, ClusterConfig::confinement, ClusterConfig::withConfinement)
            .part(PowerKeys.TABLE, ClusterConfig::power, ClusterConfig::withPower)
            .part(AccessKeys.TABLE, ClusterConfig::access, ClusterConfig::withAccess)
            .part(PriorityKeys.TABLE, ClusterConfig::priority, ClusterConfig::withPriority)
            .part(PriorityKeys.ENFORCEMENT, ClusterConfig::enforcement, ClusterConfig::withEnforcement)
            .needless("""
                    AccountingStorageBackupHost AccountingStorageExternalHost AccountingStorageHost AccountingStorageLoc
                    AccountingStorageParameters AccountingStoragePass AccountingStoragePort AccountingStorageTRES
                    AccountingStorageType AccountingStorageUser AccountingStoreFlags AccountingStoreJobComment
                    AcctGatherNodeFreq AllowSpecResourcesUsage AuthAltParameters AuthAltTypes AuthInfo AuthType
                    BatchStartTimeout BcastExclude BcastParameters CacheGroups CertmgrParameters CertmgrType
                    CommunicationParameters CompleteWait ControlAddr ControlMachine CpuFreqGovernors CredType CryptoType
                    DataParserParameters DebugFlags DefaultStorageHost DefaultStorageLoc DefaultStoragePass
                    DefaultStoragePort DefaultStorageType DefaultStorageUser EioTimeout EpilogMsgTime FastSchedule
                    FederationParameters GetEnvTimeout GpuFreqDef GroupUpdateForce GroupUpdateTime HashPlugin
                    JobAcctGatherType JobCheckpointDir JobCompHost JobCompParams JobCompPass JobCompPort JobCompUser
                    JobCredentialPrivateKey JobCredentialPublicCertificate KeepAliveTime LaunchType LogTimeFormat
                    MaxDBDMsgs MaxJobCount MaxJobId MaxNodeCount MaxStepCount MaxTasksPerNode MCSParameters
                    MessageTimeout MpiParams MsgAggregationParams PluginDir PrEpParameters
                    PriorityParameters PrioritySiteFactorParameters ProctrackType ReconfigFlags RoutePlugin
                    SbcastParameters SchedulerPort SchedulerRootFilter SlurmctldAddr SlurmctldDebug SlurmctldHost
                    SlurmctldLogFile SlurmctldParameters SlurmctldPidFile SlurmctldPort SlurmctldSyslogDebug
                    SlurmctldTimeout SlurmdDebug SlurmdLogFile SlurmdParameters SlurmdPidFile SlurmdPort SlurmdSpoolDir
                    SlurmdSyslogDebug SlurmdUser SlurmSchedLogFile SlurmSchedLogLevel SrunPortRange StateSaveLocation
                    SwitchParameters TCPTimeout TLSParameters TLSType TmpFS TopologyParam TreeWidth X11Parameters
                    """)
            .unsupported("""
                    AcctGatherEnergyType AcctGatherFilesystemType AcctGatherInfinibandType AcctGatherInterconnectType
                    AcctGatherProfileType BackupAddr BackupController BurstBufferType CheckpointType CliFilterPlugins
                    CoreSpecPlugin CpuFreqDef DefCpuPerGPU ExtSensorsFreq ExtSensorsType FairShareDampeningFactor=1
                    InactiveLimit InteractiveStepOptions JobContainerType JobFileAppend JobSubmitPlugins KillOnBadExit
                    LaunchParameters Layouts MailDomain MaxBatchRequeue MCSPlugin NodeFeaturesPlugins PlugStackConfig
                    PowerParameters PowerPlugin PrEpPlugins=prep/script PrioritySiteFactorPlugin PropagatePrioProcess
                    RebootProgram RequeueExit RequeueExitHold ResvEpilog ResvProlog SallocDefaultCommand ScronParameters
                    SlurmctldPlugstack SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg SrunEpilog SrunProlog SwitchType
                    TaskPluginParam TrackWCKey UsePAM VSizeFactor WaitTime
                    """);

    private ClusterKeys() {}

    private static ClusterConfig named(ClusterConfig config, String name) {
        if (name.isEmpty()) throw Values.notOneOf(name, "a name");
        return config.withName(name.toLowerCase(Locale.ROOT));
    }

    private static Network network(String value) {
        if (value.equalsIgnoreCase("all")) return new Network(List.of(Network.Backend.values()));
        if (value.isEmpty()) return Network.DEFAULTS;
        return new Network(Values.flags(value).stream()
                .map(name -> Stream.of(Network.Backend.values())
                        .filter(backend -> backend.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() ->
                                Values.notOneOf(name, "all, or some of io_uring,epoll,nio in order of preference")))
                .distinct()
                .toList());
    }

    private static ClusterConfig sampling(ClusterConfig config, String value) {
        for (String flag : Values.flags(value)) {
            String seconds = flag.replaceFirst("^task=", "");
            if (!seconds.contains("=")) return config.withSamplingInterval(Values.seconds(seconds));
        }
        return config;
    }

    private static ClusterConfig mpi(ClusterConfig config, String value) {
        return config.withMpiDefault(
                Mpi.named(value).orElseThrow(() -> Values.notOneOf(value, "auto, none, pmi2 or pmix")));
    }
}
