package sluice.cli.accounts;

import static sluice.cli.report.Field.text;

import java.util.ArrayList;
import java.util.List;
import sluice.api.Accounting;
import sluice.cli.command.Exit;
import sluice.cli.report.Field;
import sluice.cli.report.FieldTable;

/** What sacctmgr can list. Each is a view of the associations. */
enum Entity {
    ACCOUNTS(
            "Account,Description,Organization",
            ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins,MaxJobs,"
                    + "MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS"),
    ASSOCIATIONS(
            "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,"
                    + "MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins",
            ""),
    CLUSTERS(
            "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS",
            ""),
    QOS(
            "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThreshold,UsageFactor,GrpTRES,"
                    + "GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,"
                    + "MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES",
            ""),
    USERS(
            "User,DefaultAccount,AdminLevel",
            ",Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS");

    /** The limits, none of which is set: {@code NAME[=HEADING]:WIDTH}. */
    private static final String LIMITS = """
            Partition:10 Flags:40 Preempt:10 PreemptExemptTime:19 UsageThreshold=UsageThres:10 GrpJobs:7 GrpNodes:8
            GrpCPUs:8 GrpCPUMins:11 GrpMem:7 GrpSubmit:9 GrpSubmitJobs=GrpSubmit:9 GrpWall:11 GrpTRES:13 GrpTRESMins:13
            GrpTRESRunMins:13 MaxJobs:7 MaxNodes:8 MaxCPUs:8 MaxCPUMins:11 MaxSubmit:9
            MaxSubmitJobs=MaxSubmit:9 MaxWall:11 MaxWallDurationPerJob=MaxWall:11 MaxTRES:13 MaxTRESPerJob=MaxTRES:13
            MaxTRESPerNode:14 MaxTRESMins:13 MaxTRESPU:13 MaxTRESPerUser=MaxTRESPU:13 MaxJobsPU:9
            MaxJobsPerUser=MaxJobsPU:9 MaxSubmitPU:11 MaxSubmitJobsPerUser=MaxSubmitPU:11 MaxTRESPA:13 MaxJobsPA:9
            MaxSubmitPA:11 MinTRES:13 ControlHost:15 ControlPort:12 RPC:5""";

    private final String format;
    private final String associationFormat;

    Entity(String format, String associationFormat) {
        this.format = format;
        this.associationFormat = associationFormat;
    }

    String defaultFormat(boolean withAssociations) {
        return withAssociations ? format + associationFormat : format;
    }

    boolean lists(Association row, boolean withAssociations) {
        return switch (this) {
            case ACCOUNTS -> withAssociations || row.isAccount();
            case ASSOCIATIONS -> true;
            case CLUSTERS, QOS -> row.isRootAccount();
            case USERS -> !row.isAccount();
        };
    }

    String nameOf(Association row) {
        return switch (this) {
            case ACCOUNTS, ASSOCIATIONS -> row.account();
            case CLUSTERS -> row.cluster();
            case QOS -> Accounting.DEFAULT_QOS;
            case USERS -> row.user();
        };
    }

    FieldTable<Association> fields() {
        List<Field<Association>> fields = new ArrayList<>(List.<Field<Association>>of(
                text("Account", 10, Association::account),
                Field.<Association>text("AdminLevel", 9, row -> row.administrator() ? "Administrator" : "None")
                        .headed("Admin"),
                text("Cluster", 10, Association::cluster),
                Field.<Association>text("DefaultAccount", 10, Association::user).headed("Def Acct"),
                Field.<Association>blank("DefaultQOS", 9).headed("Def QOS"),
                Field.<Association>text("Description", 20, row -> "default " + row.account() + " account")
                        .headed("Descr"),
                Field.<Association>text("Fairshare", 9, _ -> "1").headed("Share"),
                text("GraceTime", 10, _ -> "00:00:00"),
                text("Name", 10, this::nameOf),
                Field.<Association>text("Organization", 20, Association::account)
                        .headed("Org"),
                text("Priority", 10, _ -> this == QOS ? "0" : ""),
                text("QOS", 20, _ -> Accounting.DEFAULT_QOS),
                text("Share", 9, _ -> "1"),
                text("User", 10, Association::user)));
        for (String limit : LIMITS.split("\\s+", -1)) {
            String[] parts = limit.split("[=:]", -1);
            fields.add(Field.<Association>blank(parts[0], Integer.parseInt(parts[parts.length - 1]))
                    .headed(parts[parts.length - 2]));
        }
        fields.add(text("ParentName", 10, row -> row.isAccount() && !row.isRootAccount() ? Association.ROOT : ""));
        fields.add(text("PreemptMode", 11, _ -> "cluster"));
        fields.add(text("UsageFactor", 11, _ -> "1.000000"));
        return new FieldTable<>(fields, name -> Exit.verbatim(1, "Unknown field '" + name + "'"));
    }
}
