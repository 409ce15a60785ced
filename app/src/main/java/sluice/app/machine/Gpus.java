package sluice.app.machine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.gres.Gres;

/**
 * Finds NVIDIA and AMD GPUs from their drivers' files, without the vendors' libraries. Only those with a device file
 * count, since a container sees the whole host in /proc and /sys.
 */
final class Gpus {
    private static final String NVIDIA = "/proc/driver/nvidia/gpus";
    private static final String AMD = "/sys/class/kfd/kfd/topology/nodes";
    private static final String UNKNOWN_TYPE = "";

    private Gpus() {}

    /** In the order of the devices, since that order gives a job its CUDA_VISIBLE_DEVICES. */
    static List<Gres> detect(SystemFiles files) {
        List<String> types = nvidiaTypes(files);
        if (types.isEmpty()) types = amdTypes(files);
        var kinds = new ArrayList<Gres>();
        for (String type : new LinkedHashSet<>(types)) {
            int count = Collections.frequency(types, type);
            boolean together = types.lastIndexOf(type) - types.indexOf(type) + 1 == count;
            if (type.equals(UNKNOWN_TYPE) || !together) return List.of(new Gres(Gres.GPU, null, types.size()));
            kinds.add(new Gres(Gres.GPU, type, count));
        }
        return kinds;
    }

    private static List<String> nvidiaTypes(SystemFiles files) {
        var modelByMinor = new HashMap<Long, String>();
        for (String busAddress : files.names(NVIDIA)) {
            String information = NVIDIA + "/" + busAddress + "/information";
            modelByMinor.put(
                    files.number(information, "Device Minor:"),
                    files.field(information, "Model:").orElse(""));
        }
        return files.numbered("/dev", "nvidia").stream()
                .map(minor -> nvidiaType(modelByMinor.getOrDefault(minor, "")))
                .toList();
    }

    /** As sites name them: "NVIDIA A100-SXM4-40GB" is a100, and "GeForce RTX 4090" is rtx4090. */
    private static String nvidiaType(String model) {
        Matcher type = Pattern.compile("\\b[a-z]+ ?\\d[a-z\\d]*\\b").matcher(model.toLowerCase(Locale.ROOT));
        return type.find() ? type.group().replace(" ", "") : UNKNOWN_TYPE;
    }

    private static List<String> amdTypes(SystemFiles files) {
        if (!files.exists("/dev/kfd")) return List.of();
        return files.numbered(AMD, "").stream()
                .map(node -> AMD + "/" + node + "/properties")
                .filter(properties -> files.number(properties, "simd_count ") > 0)
                .filter(properties -> files.exists("/dev/dri/renderD" + files.number(properties, "drm_render_minor ")))
                .map(properties -> amdType(files.number(properties, "gfx_target_version ")))
                .toList();
    }

    /** The version has two decimal digits each for its minor and its stepping: 90010 is gfx90a. */
    private static String amdType(long version) {
        if (version <= 0) return UNKNOWN_TYPE;
        return "gfx" + version / 10_000 + Long.toHexString(version / 100 % 100) + Long.toHexString(version % 100);
    }
}
