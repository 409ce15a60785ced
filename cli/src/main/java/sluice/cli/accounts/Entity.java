package sluice.cli.accounts;

import sluice.cli.scontrol.Keywords;
import sluice.model.refusal.Refused;

/** What a command of sacctmgr is about. */
enum Entity {
    ACCOUNT("Account,Description,Organization"),
    ASSOCIATION(
            "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,"
                    + "MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins"),
    CLUSTER(
            "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS"),
    COORDINATOR(""),
    QOS("Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThreshold,UsageFactor,GrpTRES,"
            + "GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,"
            + "MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES"),
    TRES("Type,Name%15,ID"),
    USER("User,DefaultAccount,AdminLevel");

    private static final String KNOWN = "It knows account, association, cluster, coordinator, qos, tres and user.";

    private static final Keywords<Entity> NAMES = new Keywords<Entity>()
            .add("ac|counts acct accts", ACCOUNT)
            .add("as|sociations", ASSOCIATION)
            .add("cl|usters", CLUSTER)
            .add("coo|rdinators", COORDINATOR)
            .add("q|os", QOS)
            .add("tre|s", TRES)
            .add("u|sers", USER);

    private final String format;

    Entity(String format) {
        this.format = format;
    }

    static Entity named(String verb, String word) {
        return NAMES.find(word).orElseThrow(() -> unsupported(verb, word));
    }

    static Refused unsupported(String verb, String noun) {
        return Desk.unsupported(("sacctmgr " + verb + " " + noun).strip(), KNOWN);
    }

    String format(boolean withAssociations) {
        if (withAssociations && this == USER)
            return format
                    + ",Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
        if (!withAssociations || this != ACCOUNT) return format;
        return format
                + ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins,"
                + "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
    }
}
