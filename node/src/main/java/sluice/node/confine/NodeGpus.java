package sluice.node.confine;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sluice.model.config.Device;
import sluice.model.config.NodeConfig;
import sluice.model.environment.JobVariables;
import sluice.model.gres.Gres;
import sluice.model.resource.GresRequest;
import sluice.node.hardware.Gpus.Gpu;
import sluice.node.hardware.Gpus.Vendor;

/**
 * The devices behind the numbers by which the controller hands out a node's GPUs.
 *
 * @param files of each GPU: as gres.conf lists them, or else as detected; none on a node whose GPUs are only rehearsed
 * @param detected all that the machine has, including those that are not the node's
 */
public record NodeGpus(long count, List<List<String>> files, List<Gpu> detected) {
    public static final NodeGpus NONE = new NodeGpus(0, List.of(), List.of());

    public static NodeGpus of(NodeConfig node, List<Gpu> detected) {
        long count = GresRequest.gpus(node.gres());
        if (count == 0) return new NodeGpus(0, List.of(), detected);
        List<String> types = node.gres().stream()
                .filter(Gres::isGpu)
                .map(gres -> String.valueOf(gres.type()))
                .toList();
        List<Device> devices = node.devices().stream()
                .filter(device -> device.name().equals(Gres.GPU))
                .toList();
        if (devices.isEmpty()) {
            devices = detected.stream()
                    .map(gpu -> new Device(Gres.GPU, gpu.type(), List.of(gpu.file())))
                    .toList();
        }
        // The numbers run through the types in the order of the node's Gres=.
        List<List<String>> files = devices.stream()
                .sorted(Comparator.comparing(
                        device -> types.indexOf(String.valueOf(device.type())), Integer::compareUnsigned))
                .map(Device::files)
                .limit(count)
                .toList();
        return new NodeGpus(count, files.size() == count ? files : List.of(), detected);
    }

    /** The files of the node's other GPUs. Slices of one GPU have a file in common, which stays open. */
    List<String> filesBeside(List<Integer> own) {
        Set<String> open = own.stream()
                .filter(gpu -> gpu < files.size())
                .flatMap(gpu -> files.get(gpu).stream())
                .collect(Collectors.toSet());
        return files.stream()
                .flatMap(List::stream)
                .filter(file -> !open.contains(file))
                .distinct()
                .toList();
    }

    /** The variables that show a task these GPUs. A runtime numbers the devices that it can open, from 0. */
    Map<String, String> variables(List<Integer> shown, List<String> closed) {
        List<List<String>> known =
                detected.stream().map(gpu -> List.of(gpu.file())).toList();
        boolean real = !files.isEmpty() && known.containsAll(files);
        List<List<String>> visible = (real ? known : files)
                .stream()
                        .filter(gpu -> gpu.stream().noneMatch(closed::contains))
                        .toList();
        String numbers =
                joined(shown.stream().mapToInt(gpu -> gpu < files.size() ? visible.indexOf(files.get(gpu)) : gpu));
        Map<String, String> variables = new LinkedHashMap<>();
        JobVariables.GPU_DEVICES.forEach(name -> variables.put(name, numbers));
        if (real && detected.getFirst().vendor() == Vendor.NVIDIA) {
            variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        } else if (real) {
            // HIP and OpenCL apply these two to what ROCR_VISIBLE_DEVICES has left.
            String fromZero = joined(IntStream.range(0, shown.size()));
            variables.put("CUDA_VISIBLE_DEVICES", fromZero);
            variables.put("GPU_DEVICE_ORDINAL", fromZero);
        }
        return variables;
    }

    private static String joined(IntStream numbers) {
        return numbers.mapToObj(Integer::toString).collect(Collectors.joining(","));
    }
}
