package sluice.model.config;

import java.util.LinkedHashSet;
import java.util.Locale;
import sluice.model.array.ArraySpec;
import sluice.model.gres.Licence;
import sluice.model.size.Memory.Scope;
import sluice.model.step.Mpi;
import sluice.model.text.Text;
import sluice.model.time.Durations;

/** The keys of slurm.conf that concern the whole cluster, with those that older and newer releases have. */
final class ClusterKeys {
    private static final int MAX_FIRST_JOB_ID = 67_108_863;

    static final KeyTable<ClusterConfig> TABLE = new KeyTable<ClusterConfig>("slurm.conf")
            .honour("ClusterName", ClusterKeys::named)
            .honour("DefMemPerCPU", (c, v) -> c.withDefaultMemory(Values.memory(c.defaultMemory(), Scope.CPU, v)))
            .honour("DefMemPerGPU", (c, v) -> c.withDefaultMemory(Values.memory(c.defaultMemory(), Scope.GPU, v)))
            .honour("DefMemPerNode", (c, v) -> c.withDefaultMemory(Values.memory(c.defaultMemory(), Scope.NODE, v)))
            .honour("DependencyParameters", ClusterKeys::dependencies)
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
            // The rest of these tune Slurm's scheduling loops; this flag lived here before DependencyParameters.
            .honour("SchedulerParameters", ClusterKeys::dependencies)
            .honour("SchedulerType", ClusterKeys::scheduler)
            .honour("SelectType", ClusterKeys::selector)
            .honour(
                    "SelectTypeParameters",
                    (c, v) -> c.withMemoryConsumable(v.toLowerCase(Locale.ROOT).contains("_memory")))
            .needless("""
                    AccountingStorageBackupHost AccountingStorageExternalHost AccountingStorageHost AccountingStorageLoc
                    AccountingStorageParameters AccountingStoragePass AccountingStoragePort AccountingStorageTRES
                    AccountingStorageType AccountingStorageUser AccountingStoreFlags AccountingStoreJobComment
                    AcctGatherNodeFreq AllowSpecResourcesUsage AuthAltParameters AuthAltTypes AuthInfo AuthType
                    BatchStartTimeout BcastExclude BcastParameters CacheGroups CertmgrParameters CertmgrType
                    CommunicationParameters CompleteWait ControlAddr ControlMachine CpuFreqGovernors CredType CryptoType
                    DataParserParameters DebugFlags DefaultStorageHost DefaultStorageLoc DefaultStoragePass
                    DefaultStoragePort DefaultStorageType DefaultStorageUser EioTimeout EpilogMsgTime EpilogTimeout
                    FastSchedule FederationParameters GetEnvTimeout GpuFreqDef GroupUpdateForce GroupUpdateTime HashPlugin
                    HealthCheckInterval HealthCheckNodeState JobAcctGatherType JobCheckpointDir JobCompHost JobCompLoc
                    JobCompParams JobCompPass JobCompPort JobCompUser JobCredentialPrivateKey
                    JobCredentialPublicCertificate KeepAliveTime LaunchType LogTimeFormat MaxDBDMsgs MaxJobCount MaxJobId
                    MaxNodeCount MaxStepCount MaxTasksPerNode MCSParameters MessageTimeout MpiParams MsgAggregationParams
                    PluginDir PreemptExemptTime PreemptParameters PrEpParameters PriorityCalcPeriod PriorityParameters
                    PrioritySiteFactorParameters ProctrackType PrologEpilogTimeout PrologTimeout ReconfigFlags ResumeRate
                    ResumeTimeout ReturnToService RoutePlugin SbcastParameters SchedulerPort SchedulerRootFilter
                    SchedulerTimeSlice SlurmctldAddr SlurmctldDebug SlurmctldHost SlurmctldLogFile SlurmctldParameters
                    SlurmctldPidFile SlurmctldPort SlurmctldSyslogDebug SlurmctldTimeout SlurmdDebug SlurmdLogFile
                    SlurmdParameters SlurmdPidFile SlurmdPort SlurmdSpoolDir SlurmdSyslogDebug SlurmdTimeout SlurmdUser
                    SlurmSchedLogFile SlurmSchedLogLevel SlurmUser SrunPortRange StateSaveLocation SuspendExcNodes
                    SuspendExcParts SuspendExcStates SuspendRate SuspendTime SuspendTimeout SwitchParameters TCPTimeout
                    TLSParameters TLSType TmpFS TopologyParam TreeWidth UnkillableStepTimeout X11Parameters
                    """)
            .unsupported("""
                    AccountingStorageEnforce AcctGatherEnergyType AcctGatherFilesystemType AcctGatherInfinibandType
                    AcctGatherInterconnectType AcctGatherProfileType BackupAddr BackupController BurstBufferType
                    CheckpointType CliFilterPlugins CoreSpecPlugin CpuFreqDef DefCpuPerGPU DisableRootJobs Epilog
                    EpilogSlurmctld ExtSensorsFreq ExtSensorsType FairShareDampeningFactor=1 HealthCheckProgram
                    InactiveLimit InteractiveStepOptions JobAcctGatherParams=NoOverMemoryKill JobCompType JobContainerType
                    JobFileAppend JobSubmitPlugins KillOnBadExit LaunchParameters Layouts MailDomain MaxBatchRequeue
                    MCSPlugin MemLimitEnforce NodeFeaturesPlugins PlugStackConfig PowerParameters PowerPlugin
                    PreemptMode PreemptType PrEpPlugins=prep/script PriorityDecayHalfLife PriorityFavorSmall PriorityFlags
                    PriorityMaxAge PrioritySiteFactorPlugin PriorityType=priority/basic PriorityUsageResetPeriod
                    PriorityWeightAge PriorityWeightAssoc PriorityWeightFairshare PriorityWeightJobSize
                    PriorityWeightPartition PriorityWeightQOS PriorityWeightTRES PrivateData Prolog PrologFlags
                    PrologSlurmctld PropagatePrioProcess PropagateResourceLimitsExcept RebootProgram RequeueExit
                    RequeueExitHold ResumeFailProgram ResumeProgram ResvEpilog ResvOverRun ResvProlog SallocDefaultCommand
                    ScronParameters SlurmctldPlugstack SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg SrunEpilog SrunProlog
                    SuspendProgram SwitchType TaskEpilog TaskPlugin TaskPluginParam TaskProlog
                    TopologyPlugin=topology/default,topology/flat TrackWCKey UnkillableStepProgram UsePAM VSizeFactor
                    WaitTime PropagateResourceLimits=ALL
                    """);

    private ClusterKeys() {}

    private static ClusterConfig named(ClusterConfig config, String name) {
        if (name.isEmpty()) throw Values.notOneOf(name, "a name");
        return config.withName(name.toLowerCase(Locale.ROOT));
    }

    private static ClusterConfig dependencies(ClusterConfig config, String value) {
        return Values.flags(value).contains("kill_invalid_depend") ? config.withKillInvalidDependencies(true) : config;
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

    private static ClusterConfig scheduler(ClusterConfig config, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "sched/backfill" -> config.withBackfill(true);
            case "sched/builtin" -> config.withBackfill(false);
            default -> throw KeyTable.notSupported("SchedulerType=" + value);
        };
    }

    private static ClusterConfig selector(ClusterConfig config, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "select/cons_tres", "select/cons_res" -> config.withWholeNodes(false);
            case "select/linear" -> config.withWholeNodes(true);
            default -> throw KeyTable.notSupported("SelectType=" + value);
        };
    }
}
