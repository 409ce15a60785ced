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

    private static final String CONTROLLER_TUNING = """
            allow_user_triggers cloud_dns cloud_reg_addrs conmgr_max_connections conmgr_threads conmgr_use_poll
            disable_triggers enable_async_reply enable_configless enable_expedited_requeue enable_job_state_cache
            enable_rpc_queue enable_stepmgr max_dbd_msg_action max_powered_nodes no_quick_restart node_reg_mem_percent
            power_save_interval power_save_min_interval preempt_send_user_signal reboot_from_controller
            reconfig_on_restart rl_bucket_size rl_enable rl_log_freq rl_refill_period rl_refill_rate rl_table_size
            user_resv_delete validate_nodeaddr_threads
            """;
    private static final String AGENT_TUNING = """
            allow_ecores conmgr_max_connections conmgr_threads contain_spank l3cache_as_socket numa_node_as_socket
            shutdown_on_reboot
            """;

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
            .honour("Licenses", (c, v) -> c.withLicences(Licence.parseList(v.replace('*', ':'))))
            .honour("MailProg", (c, v) -> c.withMailProgram(v.isEmpty() ? null : v))
            .honour("MaxArraySize", (c, v) -> c.withMaxArraySize(Values.number(v, 0, ArraySpec.MAX_INDEX + 1)))
            .honour("MaxJobCount", (c, v) -> c.withMaxJobCount(Values.number(v, 1, Integer.MAX_VALUE)))
            .honour("MaxMemPerCPU", (c, v) -> c.withMaxMemory(Values.memory(c.maxMemory(), Scope.CPU, v)))
            .honour("MaxMemPerNode", (c, v) -> c.withMaxMemory(Values.memory(c.maxMemory(), Scope.NODE, v)))
            .honour("PurgeJobAfter", (c, v) -> c.withPurgeJobAfter(JobKeys.retention(v)))
            .honour("MinJobAge", (c, v) -> c.withMinJobAge(Values.seconds(v)))
            .honour("MpiDefault", ClusterKeys::mpi)
            .honour("OverTimeLimit", (c, v) -> c.withOverTimeLimit(Durations.parse(v)))
            .honour("MailDomain", (c, v) -> c.withMailDomain(v.isEmpty() ? null : v))
            .honour("DefCpuPerGPU", (c, v) -> c.withDefaultCpusPerGpu(Values.number(v, 0, NodeLine.MAX_CPUS)))
            .flags(
                    "SlurmctldParameters",
                    flags -> flags.honourAsWritten("idle_on_node_suspend").needless(CONTROLLER_TUNING))
            .flags(
                    "SlurmdParameters",
                    flags -> flags.honourAsWritten("config_overrides").needless(AGENT_TUNING))
            .flags(
                    "ReconfigFlags",
                    flags -> flags.honourAsWritten("KeepPartInfo")
                            .needless("KeepPowerSaveSettings")
                            .unsupported("KeepPartState KeepNodeStateFuture"))
            .part(JobKeys.COMMANDS, ClusterConfig::commandDefaults, ClusterConfig::withCommandDefaults)
            .part(JobKeys.REQUEUEING, ClusterConfig::requeueing, ClusterConfig::withRequeueing)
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
                    BatchStartTimeout BcastExclude BcastParameters CacheGroups CertgenParameters CertgenType
                    CertmgrParameters CertmgrType ChosLoc CommunicationParameters CompleteWait ControlAddr
                    ControlMachine CpuFreqGovernors CredType CryptoType DataParserParameters DebugFlags
                    DefaultStorageHost DefaultStorageLoc DefaultStoragePass DefaultStoragePort DefaultStorageType
                    DefaultStorageUser DynAllocPort EioTimeout EnvCacheTimeout EpilogMsgTime FastSchedule
                    FederationParameters GetEnvTimeout GpuFreqDef GroupUpdateForce GroupUpdateTime HashBase HashPlugin
                    HeartbeatInterval HttpParserType JobAcctFrequency JobAcctGatherType JobAcctLogFile JobAcctType
                    JobCheckpointDir JobCompHost JobCompParams JobCompPass JobCompPort JobCompUser
                    JobCredentialPrivateKey JobCredentialPublicCertificate KeepAliveTime KillTree LaunchType
                    LicenseParameters LogTimeFormat MaxDBDMsgs MaxJobId MaxNodeCount MaxStepCount
                    MaxTasksPerNode MCSParameters MessageTimeout MpichGmDirectSupport MpiParams MsgAggregationParams
                    PluginDir PrEpParameters PriorityParameters PrioritySiteFactorParameters ProctrackType RoutePlugin
                    SbcastParameters SchedulerAuth SchedulerPort SchedulerRootFilter SlurmctldAddr SlurmctldDebug
                    SlurmctldHost SlurmctldLogFile SlurmctldPidFile SlurmctldPlugstackParameters SlurmctldPort
                    SlurmctldSyslogDebug SlurmctldTimeout SlurmdDebug SlurmdLogFile SlurmdPidFile SlurmdPort
                    SlurmdSpoolDir SlurmdSyslogDebug SlurmdUser SlurmSchedLogFile SlurmSchedLogLevel SrunIOTimeout
                    SrunPortRange StateSaveLocation SwitchParameters TCPTimeout TLSParameters TLSType TmpFS
                    TopologyParam TreeWidth UrlParserType UseCPUSets X11Parameters
                    """)
            .unsupported("""
                    AcctGatherEnergyType AcctGatherFilesystemType AcctGatherInfinibandType AcctGatherInterconnectType
                    AcctGatherProfileType BackupAddr BackupController BurstBufferType CheckpointType CliFilterParameters
                    CliFilterPlugins CoreSpecPlugin CpuFreqDef ExtSensorsFreq ExtSensorsType FairShareDampeningFactor=1
                    InactiveLimit InteractiveStepOptions JobContainerType JobSubmitPlugins LaunchParameters Layouts
                    MaxMemPerTask MCSPlugin MetricsType NamespaceType NodeFeaturesPlugins PlugStackConfig
                    PowerParameters PowerPlugin PrEpPlugins=prep/script PrioritySiteFactorPlugin PropagatePrioProcess
                    RebootProgram ResvEpilog ResvProlog SallocDefaultCommand ScronParameters SlurmctldPlugstack
                    SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg SlurmdPlugstack SwitchType TaskPluginParam TrackWCKey
                    UsePAM VSizeFactor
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
        return config.withMpiDefault(Mpi.named(value).orElseThrow(() -> KeyTable.notSupported("MpiDefault=" + value)));
    }
}
