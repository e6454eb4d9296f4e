"""Quicker gradients for the convolutions that are trained.

Where TensorFlow leaves oneDNN off, as on most AMD processors, it takes a convolution's
gradients one picture at a time, at under half the speed of its forward pass. Here the
same gradients come from one forward convolution and one product over the whole batch.
"""

from typing import Any

from skfilm.neural._backend import keras, tf

# The batch's patches are held at once. This is VGG16's last block: 116 MB for 32 views.
_LARGEST_MAP = 14 * 14


def quicken_gradients(model: keras.Model) -> None:
    """Give these gradients to each small convolution that keeps the map's size."""
    for layer in model.layers:
        if type(layer) is keras.layers.Conv2D and _is_plain(layer):
            layer.convolution_op = _convolve  # Keras's hook. It is not saved.


def _is_plain(layer: keras.layers.Conv2D) -> bool:
    _, height, width, _ = layer.get_build_config()["input_shape"]
    is_centred = layer.padding == "same" and all(s % 2 for s in layer.kernel_size)
    return (
        (is_centred or layer.kernel_size == (1, 1))
        and {*layer.strides, *layer.dilation_rate, layer.groups} == {1}
        and layer.data_format == "channels_last"
        and None not in (height, width)
        and height * width <= _LARGEST_MAP
    )


def _convolve(maps: tf.Tensor, kernel: Any) -> tf.Tensor:
    kernel, ones = tf.convert_to_tensor(kernel), [1] * 4
    height, width, n_in, n_out = kernel.shape
    if height == width == 1:
        return tf.tensordot(maps, kernel[0, 0], 1)

    @tf.custom_gradient
    def convolve(maps: tf.Tensor, kernel: tf.Tensor) -> Any:
        def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            turned = tf.transpose(tf.reverse(kernel, [0, 1]), (0, 1, 3, 2))
            patches = tf.image.extract_patches(
                maps, [1, height, width, 1], ones, ones, "SAME"
            )
            of_kernel = tf.matmul(
                tf.reshape(patches, (-1, height * width * n_in)),
                tf.reshape(upstream, (-1, n_out)),
                transpose_a=True,
            )
            of_maps = tf.nn.conv2d(upstream, turned, 1, "SAME")
            return of_maps, tf.reshape(of_kernel, kernel.shape)

        return tf.nn.conv2d(maps, kernel, 1, "SAME"), gradients

    return convolve(maps, kernel)
