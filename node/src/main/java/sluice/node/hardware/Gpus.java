package sluice.node.hardware;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.gres.Gres;

/**
 * Finds NVIDIA and AMD GPUs from their drivers' files, without the vendors' libraries. Only those with a device file
 * count, since a container sees the whole host in /proc and /sys.
 */
public final class Gpus {
    private static final String NVIDIA = "/proc/driver/nvidia/gpus";
    private static final String AMD = "/sys/class/kfd/kfd/topology/nodes";
    private static final String UNKNOWN_TYPE = "";
    private static final Pattern MODEL = Pattern.compile("\\b[a-z]+ ?\\d[a-z\\d]*\\b");

    public enum Vendor {
        NVIDIA,
        AMD
    }

    /** {@code type} is empty if the driver does not tell. */
    public record Gpu(Vendor vendor, String type, String file) {}

    private Gpus() {}

    /** In the order in which the vendor's runtime numbers them. For NVIDIA that is the PCI bus's, and not the files'. */
    public static List<Gpu> detect(SystemFiles files) {
        List<Gpu> nvidia = nvidia(files);
        return nvidia.isEmpty() ? amd(files) : nvidia;
    }

    /** Keeps their order, which gives a job its devices, at the price of their types if those are interleaved. */
    public static List<Gres> asGres(List<Gpu> gpus) {
        List<String> types = gpus.stream().map(Gpu::type).toList();
        var kinds = new ArrayList<Gres>();
        for (String type : new LinkedHashSet<>(types)) {
            int count = Collections.frequency(types, type);
            boolean together = types.lastIndexOf(type) - types.indexOf(type) + 1 == count;
            if (type.equals(UNKNOWN_TYPE) || !together) return List.of(new Gres(Gres.GPU, null, types.size()));
            kinds.add(new Gres(Gres.GPU, type, count));
        }
        return kinds;
    }

    private static List<Gpu> nvidia(SystemFiles files) {
        Map<Long, String> modelByMinor = new LinkedHashMap<>();
        for (String busAddress : files.names(NVIDIA)) {
            String information = NVIDIA + "/" + busAddress + "/information";
            modelByMinor.put(
                    files.number(information, "Device Minor:"),
                    files.field(information, "Model:").orElse(""));
        }
        List<Long> present = files.numbered("/dev", "nvidia");
        present.forEach(minor -> modelByMinor.putIfAbsent(minor, ""));
        modelByMinor.keySet().retainAll(present);
        return modelByMinor.entrySet().stream()
                .map(gpu -> new Gpu(Vendor.NVIDIA, nvidiaType(gpu.getValue()), "/dev/nvidia" + gpu.getKey()))
                .toList();
    }

    /** As sites name them: "NVIDIA A100-SXM4-40GB" is a100, and "GeForce RTX 4090" is rtx4090. */
    private static String nvidiaType(String model) {
        Matcher type = MODEL.matcher(model.toLowerCase(Locale.ROOT));
        return type.find() ? type.group().replace(" ", "") : UNKNOWN_TYPE;
    }

    private static List<Gpu> amd(SystemFiles files) {
        if (!files.exists("/dev/kfd")) return List.of();
        return files.numbered(AMD, "").stream()
                .map(node -> AMD + "/" + node + "/properties")
                .filter(properties -> files.number(properties, "simd_count ") > 0)
                .map(properties -> new Gpu(
                        Vendor.AMD,
                        amdType(files.number(properties, "gfx_target_version ")),
                        "/dev/dri/renderD" + files.number(properties, "drm_render_minor ")))
                .filter(gpu -> files.exists(gpu.file()))
                .toList();
    }

    /** The version has two decimal digits each for its minor and its stepping: 90010 is gfx90a. */
    private static String amdType(long version) {
        if (version <= 0) return UNKNOWN_TYPE;
        return "gfx" + version / 10_000 + Long.toHexString(version / 100 % 100) + Long.toHexString(version % 100);
    }
}
